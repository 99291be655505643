// Data reaches the page only through these functions, and only as text nodes and property values.
const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// A copy of a <template>, with each data-slot filled and each data-part without a value dropped.
function fill(template, values) {
  const copy = byId(template).content.cloneNode(true);
  for (const slot of copy.querySelectorAll("[data-slot]")) slot.append(...[values[slot.dataset.slot] ?? []].flat());
  for (const part of copy.querySelectorAll("[data-part]")) if (!values[part.dataset.part]) part.remove();
  return copy;
}

const slotOf = (node, name) => node.querySelector(`[data-slot="${name}"]`);
const badge = (tone, text = tone) => element("span", { className: `badge ${tone}` }, text.replace("_", " "));
const linkTo = (tab, parameters) => `#${tab}?${new URLSearchParams(parameters)}`;
const testLink = (test) => element("a", { href: linkTo("faults", { test }), title: test }, shortName(test));

function operationLabel(operation) {
  const [method] = operation.split(" ", 1);
  const path = operation.slice(method.length);
  return element("span", { className: "operation", title: operation }, element("b", {}, method), path);
}

function bar(sizes) {
  const parts = Object.entries(sizes).filter(([, size]) => size);
  return element("span", { className: "bar" }, ...parts.map(
    ([tone, size]) => element("i", { className: tone, style: `flex: ${size}` }),
  ));
}

// Draws `size` items at a time, so that the cost of a list does not depend on its length.
function paged(container, button, items, draw, { size = 100, empty = "Nothing matches." } = {}) {
  let shown = 0;
  button.onclick = () => {
    container.append(...items.slice(shown, (shown += size)).map(draw));
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${number(items.length - shown)} left)`;
  };
  container.replaceChildren(...(items.length ? [] : [element("div", { className: "empty" }, empty)]));
  button.onclick();
}

// The forms of a tab mirror the address, so that any view can be linked to and Back returns to it.
function readForms(panel) {
  const entries = [...panel.querySelectorAll("form")].flatMap((form) => [...new FormData(form)]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

function writeForms(panel, parameters) {
  for (const control of panel.querySelectorAll("form [name]")) {
    const value = parameters[control.name] ?? "";
    if (control.type === "radio") control.checked = control.value === value;
    else control.value = value;
  }
}

function remember(tab, parameters) {
  try {
    history.replaceState(null, "", linkTo(tab, parameters));
  } catch {
    // Safari limits how often, and a sandboxed frame forbids it. The view is right either way.
  }
}
