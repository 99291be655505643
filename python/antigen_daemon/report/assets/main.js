// A tab is set up when first opened, and gives a function that draws it for some parameters.
const SET_UP = { faults: faultsTab, matrix: matrixTab, coverage: coverageTab };
const drawers = {};
const tabs = [...document.querySelectorAll('[role="tab"]')];
const panelOf = (tab) => byId(tab.getAttribute("aria-controls"));

function route() {
  const [wanted, query] = location.hash.slice(1).split("?");
  const current = tabs.find((tab) => tab.dataset.tab === wanted) ?? tabs[0];
  for (const tab of tabs) {
    Object.assign(tab, { ariaSelected: String(tab === current), tabIndex: tab === current ? 0 : -1 });
    panelOf(tab).hidden = tab !== current;
  }
  const name = current.dataset.tab;
  const parameters = Object.fromEntries(new URLSearchParams(query));
  drawers[name] ??= SET_UP[name]?.();
  writeForms(panelOf(current), parameters);
  drawers[name]?.(parameters);
  routed = location.hash;
  scrollTo(0, 0);
  // The link that led here may now be hidden, and the keyboard would start again from the top.
  if (document.activeElement.closest("[hidden]")) current.focus();
}

let routed;
addEventListener("hashchange", () => location.hash === routed || route());

tabs.forEach((tab, index) => {
  const name = tab.dataset.tab;
  const panel = panelOf(tab);
  tab.onclick = () => {
    const parameters = readForms(panel);
    location.hash = Object.keys(parameters).length ? linkTo(name, parameters) : name;
    route();
  };
  tab.onkeydown = ({ key }) => {
    const target = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[key];
    if (target === undefined) return true;
    tabs.at(target).focus();
    tabs.at(target).click();
    return false;
  };
  panel.onsubmit = () => false;
  panel.oninput = () => {
    const parameters = readForms(panel);
    remember(name, parameters);
    routed = location.hash;
    drawers[name](parameters);
  };
});

// With Alt or ⌘, an arrow key is the browser's Back or Forward.
addEventListener("keydown", (event) => (event.altKey || event.metaKey) && event.stopPropagation(), { capture: true });

addEventListener("keydown", (event) => {
  const search = document.querySelector('[role="tabpanel"]:not([hidden]) [type="search"]');
  if (event.key !== "/" || !search || event.target.matches("input, select")) return;
  event.preventDefault();
  search.focus();
});

addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy")) return;
  const code = target.previousElementSibling;
  const toast = byId("toast");
  try {
    await navigator.clipboard.writeText(code.textContent);
    toast.textContent = "Copied";
  } catch {
    // Pages served over plain HTTP have no clipboard.
    getSelection().selectAllChildren(code);
    toast.textContent = "Selected: press Ctrl+C or ⌘C";
  }
  setTimeout(() => toast.replaceChildren(), 1800);
});

byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};

route();
