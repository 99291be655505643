const MEANINGS = {
  escaped: "Every scored test that met this fault stayed green.",
  caught: "A test goes red on this fault.",
  inconclusive: "No test caught this fault, and for at least one the replay cannot tell.",
};
const HOW = {
  assertion: "by an assertion",
  exception: "by an exception, not an assertion",
  diverged: "diverged: the fault changed a later request",
  timeout: "the replay timed out",
  signature: "the test verifies a signature that cannot be recomputed",
  undelivered: "the fault was never delivered",
  unreplayable: "unreplayable",
  error: "an error inside Antigen",
};
const URGENCY = ["escaped", "inconclusive", "not_reached", "caught"];

function faultsTab() {
  const form = byId("fault-filters");
  const list = byId("fault-list");
  const more = byId("fault-more");
  const byVerdict = groupBy(faults, (fault) => fault.verdict);
  const ordered = URGENCY.flatMap((verdict) => byVerdict.get(verdict) ?? []);
  const faultOfRow = new WeakMap();
  let filters = {};

  const offer = (name, values, label = (value) => value) => {
    for (const value of values) form.elements[name].add(new Option(label(value), value));
  };
  offer("operation", new Set(faults.map((fault) => fault.operation)));
  offer("type", [...new Set(faults.map(familyOf))].sort());
  offer("basis", Object.keys(bases));
  offer("test", tests.map((test) => test.name), shortName);

  // A row shows the whole suite's verdict, which the chosen test may not share.
  function dissent(fault) {
    const own = filters.test && encountersOf(fault).find(({ test }) => test === filters.test).verdict;
    return own && own !== fault.verdict ? [" ", badge(own, `${own} in this test`)] : [];
  }

  function drawRow(fault) {
    const row = fill("fault-row", {
      verdict: badge(fault.verdict),
      field: fault.field === "$" ? "response" : fault.field,
      kind: [kindOf(fault), ...dissent(fault)],
      operation: [operationLabel(fault.operation), element("span", { className: "muted" }, ` ${fault.status}`)],
    }).firstElementChild;
    faultOfRow.set(row, fault);
    return row;
  }

  function choose(row) {
    const old = list.querySelector('[aria-selected="true"]');
    if (old) Object.assign(old, { ariaSelected: "false", tabIndex: -1 });
    Object.assign(row, { ariaSelected: "true", tabIndex: 0 });
    showFault(faultOfRow.get(row));
  }

  function pick(row) {
    if (!faultOfRow.has(row)) return;
    choose(row);
    row.focus();
    remember("faults", { ...filters, id: faultOfRow.get(row).id });
  }

  list.onclick = (event) => pick(event.target.closest(".fault"));
  list.onkeydown = ({ key, target }) => {
    if (key === "ArrowDown" && !target.nextElementSibling && !more.hidden) more.onclick();
    const rows = {
      ArrowDown: target.nextElementSibling,
      ArrowUp: target.previousElementSibling,
      Home: list.firstElementChild,
      End: list.lastElementChild,
    };
    pick(rows[key]);
    return !(key in rows);
  };

  return ({ id, ...wanted }) => {
    filters = wanted;
    const shown = ordered.filter(faultFilter(filters));
    const field = filters.field ? `, on ${filters.field}` : "";
    byId("fault-count").textContent = `${number(shown.length)} of ${number(faults.length)} faults${field}`;
    byId("fault-clear").hidden = !Object.keys(filters).length;
    paged(list, more, shown, drawRow, { empty: "No fault matches these filters." });
    const chosen = shown.find((fault) => fault.id === id) ?? shown[0];
    byId("fault-detail").hidden = !chosen;
    if (!chosen) return;
    // A linked fault beyond the first page is drawn on top, rather than drawing all that precedes it.
    choose(list.children[shown.indexOf(chosen)] ?? list.insertBefore(drawRow(chosen), list.firstChild));
  };
}

function faultFilter({ q, verdict, operation, type, basis, test, field }) {
  const matches = matcher(q ?? "");
  const haystack = (fault) =>
    (fault.haystack ||= [fault.id, fault.operation, fault.status, fault.field, kindOf(fault), fault.change]
      .concat(fault.encounters.map(testOf)).join(" ").toLowerCase());
  return (fault) =>
    (!verdict || fault.verdict === verdict) &&
    (!operation || fault.operation === operation) &&
    (!type || familyOf(fault) === type) &&
    (!basis || fault.basis === basis) &&
    (!field || fault.field === field) &&
    (!test || fault.encounters.some((encounter) => testOf(encounter) === test)) &&
    (!q || matches(haystack(fault)));
}

function showFault(fault) {
  const detail = byId("fault-detail");
  const encounters = encountersOf(fault);
  const place = encounters.find((encounter) => encounter.test === fault.test);
  detail.replaceChildren(fill("fault-view", {
    ...fault,
    verdict: badge(fault.verdict),
    operation: operationLabel(fault.operation),
    change: fault.change || kindOf(fault),
    meaning: fault.reason ?? MEANINGS[fault.verdict],
    after: fault.type === "missing_field" ? "(removed)" : fault.after,
    kind: kindOf(fault),
    basis: `${fault.basis}: ${bases[fault.basis]}`,
    met: encounters.length,
    mightCatch: fault.mightCatch.map(shortName).join(", "),
    place: place && fault.verdict !== "caught"
      ? `Add it after .then() in ${shortName(place.test)}${place.location && `, ${place.location}`}`
      : "",
  }));
  if (!encounters.length) return;
  detail.querySelector(".values").classList.toggle("long", Math.max(fault.before.length, fault.after.length) > 60);
  const first = (encounter) => encounter.verdict === fault.verdict;
  encounters.sort((one, other) => first(other) - first(one));
  paged(slotOf(detail, "tests"), detail.querySelector(".more"), encounters, drawEncounter, { size: 10 });
}

function drawEncounter({ test, verdict, how, hook, location, message }) {
  const remarks = [location, HOW[how], hook && "met in a hook"].filter(Boolean);
  return fill("encounter", { verdict: badge(verdict), test: testLink(test), how: remarks.join(" · "), message });
}
