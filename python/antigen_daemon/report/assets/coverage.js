function coverageTab() {
  const operations = readCoverage();
  const haystack = (each) => [each.operation, ...each.fields.map(({ field }) => field)].join(" ").toLowerCase();
  return ({ q = "" }) => {
    const matches = matcher(q);
    const shown = operations.filter((each) => !q || matches((each.haystack ??= haystack(each))));
    paged(byId("coverage-list"), byId("coverage-more"), shown, drawOperation, { empty: "No operation matches." });
  };
}

function drawOperation(each) {
  const count = (wanted) => each.fields.filter(wanted).length;
  const seen = count((field) => field.seen);
  const checked = count((field) => field.caught);
  const details = fill("coverage-row", {
    operation: operationLabel(each.operation),
    bar: bar({
      caught: checked,
      escaped: count((field) => field.seen && !field.caught),
      not_reached: count((field) => !field.seen),
    }),
    declared: each.inSpec ? count((field) => field.declared) : "–",
    seen,
    checked,
  }).firstElementChild;
  details.addEventListener("toggle", () => {
    details.append(fill("coverage-view", {}));
    const slot = (name) => slotOf(details, name);
    paged(slot("fields"), slot("moreFields"), each.fields, (field) => drawField(each, field), { empty: "No fields." });
    paged(slot("calls"), slot("moreCalls"), each.calls, (call) => drawCall(each, call), { size: 10 });
  }, { once: true });
  return details;
}

function drawField({ operation, inSpec }, { status, field, declared, seen, caught, escaped }) {
  const name = element("code", {}, field);
  const state = caught ? badge("caught", "checked") : seen ? badge("escaped", "not checked") : badge("not_reached", "not seen");
  return fill("field-row", {
    status,
    field: caught + escaped ? element("a", { href: linkTo("faults", { operation, field }) }, name) : name,
    badges: inSpec && !declared ? [state, " ", badge("inconclusive", "undeclared")] : state,
    caught,
    escaped,
  });
}

function drawCall({ operation }, call) {
  const query = call.query.map((name, index) => `${index ? "&" : "?"}${name}=…`).join("");
  return fill("call", {
    ...call,
    url: call.url ?? operation + query,
    from: [shortName(call.test), call.location].filter(Boolean).join(" · "),
  });
}
