const SIGNS = { caught: "✓", escaped: "✕", inconclusive: "?" };
const GRID_COLUMNS = 200;

function matrixTab() {
  const byOperation = groupBy(faults.filter((fault) => fault.encounters.length), (fault) => fault.operation);
  const select = byId("grid-filters").elements.operation;
  for (const [operation, met] of byOperation) {
    const escaped = met.filter((fault) => fault.verdict === "escaped").length;
    select.add(new Option(`${operation} (${number(escaped)} of ${number(met.length)} escaped)`, operation));
  }
  const sizes = [...byOperation].map(([operation, met]) => [operation, met.flatMap((fault) => fault.encounters).length]);
  const [fullest] = sizes.sort(([, one], [, other]) => other - one)[0] ?? [];
  byId("grid").onkeydown = moveInGrid;
  const worstFirst = [...tests].sort((one, other) => other.escaped - one.escaped);
  let drawn;

  return ({ operation, q = "", show }) => {
    select.value = byOperation.has(operation) ? operation : fullest;
    if (drawn !== select.value) drawGrid(byOperation.get((drawn = select.value)) ?? [], 0);
    const matches = matcher(q);
    const shown = worstFirst.filter((test) => (!show || test[show]) && matches(test.name.toLowerCase()));
    paged(byId("test-list"), byId("test-more"), shown, drawTest, { empty: "No test matches." });
  };
}

function drawTest(test) {
  const { caught, escaped, inconclusive, own } = test;
  const badges = [
    test.unscored && badge(test.status === "failed" ? "escaped" : "not_reached", test.status),
    test.useless && badge("escaped", "catches nothing"),
    test.redundant && badge("not_reached", "nothing of its own"),
    test.brittle && badge("inconclusive", "brittle"),
  ];
  return fill("test-row", {
    test: testLink(test.name),
    badges: badges.filter(Boolean).flatMap((each) => [each, " "]),
    reason: test.reason,
    bar: bar({ caught, escaped, inconclusive }),
    inconclusive: inconclusive || (test.unscored ? "" : 0),
    ...(test.unscored ? {} : { caught, escaped, own, total: caught + escaped }),
  });
}

function drawGrid(all, start) {
  const columns = all.slice(start, start + GRID_COLUMNS);
  const cells = columns.flatMap((fault) => encountersOf(fault).map((encounter) => ({ ...encounter, fault })));
  // As in the console, a test is not blamed for what its hooks let pass.
  const own = cells.filter((cell) => !cell.hook || cell.verdict === "caught");
  const byTest = [...groupBy(own, (cell) => cell.test)].sort(([one], [other]) => one.localeCompare(other));

  const fields = groupBy(columns, (fault) => `${fault.status} ${fault.field}`);
  const lasts = new Set([...fields.values()].map((same) => same.at(-1)));
  const heads = [...fields].map(([title, same]) => {
    const { field, status } = same[0];
    const name = field === "$" ? "response" : field;
    const label = field === "$" || status !== all[0].status ? `${status} ${name}` : name;
    return element("th", { colSpan: same.length, scope: "col", title }, element("span", {}, label));
  });
  const row = (name, verdictOn) => element("tr", {}, element("th", { scope: "row" }, name), ...columns.map(
    (fault) => element("td", { className: lasts.has(fault) ? "last" : "" }, drawCell(fault, verdictOn(fault))),
  ));
  const drawRow = ([test, met]) => {
    const verdicts = new Map(met.map((cell) => [cell.fault, cell.verdict]));
    return row(testLink(test), (fault) => verdicts.get(fault));
  };
  const head = element("thead", {}, element("tr", {}, element("td", {}), ...heads), row(
    element("b", {}, "All tests together"),
    (fault) => fault.verdict,
  ));
  const body = element("tbody", {});
  byId("grid").replaceChildren(head, body);
  paged(body, byId("grid-more"), byTest, drawRow, { size: 30, empty: "No test met these faults in its own body." });

  const next = start + GRID_COLUMNS < all.length ? start + GRID_COLUMNS : 0;
  Object.assign(byId("grid-next"), {
    hidden: all.length <= GRID_COLUMNS,
    textContent: `Faults ${start + 1} to ${start + columns.length} of ${number(all.length)}: show the ${next ? "next" : "first"}`,
    onclick: () => drawGrid(all, next),
  });
}

function drawCell(fault, verdict) {
  if (!verdict) return element("span", {});
  const title = `${verdict}: ${kindOf(fault)} at ${fault.field}`;
  const href = linkTo("faults", { operation: fault.operation, field: fault.field, id: fault.id });
  return element("a", { className: verdict, href, title, ariaLabel: title, tabIndex: -1 }, SIGNS[verdict]);
}

// Tab stops at each test's name; the arrow keys reach its cells.
function moveInGrid({ key, target }) {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[key];
  let cell = target.closest("td, th");
  if (!step || !cell) return true;
  do {
    cell = byId("grid").rows[cell.parentNode.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]];
  } while (cell && !cell.querySelector("a"));
  cell?.querySelector("a").focus();
  return false;
}
