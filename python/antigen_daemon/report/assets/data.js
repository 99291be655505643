// Names the rows of values that views/page.py wrote. A number in place of a text indexes `texts`.
const { texts, bases, ...rows } = JSON.parse(document.getElementById("data").textContent);

const faults = rows.faults.map((row) => ({
  id: row[0],
  status: row[1],
  encounters: row[2],
  operation: texts[row[3]],
  field: texts[row[4]],
  type: texts[row[5]],
  variant: texts[row[6]],
  basis: texts[row[7]],
  verdict: texts[row[8]],
  reason: texts[row[9]],
  test: texts[row[10]],
  change: texts[row[11]],
  suggestion: texts[row[12]],
  before: texts[row[13]],
  after: texts[row[14]],
  mightCatch: row[15].map((index) => texts[index]),
  haystack: "",
}));

const testOf = (encounter) => texts[encounter[1]];

const encountersOf = (fault) =>
  fault.encounters.map(([hook, test, verdict, how, location, message]) => ({
    hook,
    test: texts[test],
    verdict: texts[verdict],
    how: texts[how],
    location: texts[location],
    message: texts[message],
  }));

const tests = rows.tests.map(
  ([name, status, reason, caught, escaped, inconclusive, own, brittle, useless, redundant]) => ({
    name, status, reason, caught, escaped, inconclusive, own, brittle, useless, redundant,
    unscored: status !== "scored",
  }),
);

const readCoverage = () =>
  rows.coverage.map(([operation, inSpec, fields, calls]) => ({
    operation,
    inSpec,
    fields: fields.map(([status, field, declared, seen, caught, escaped]) => (
      { status, field: texts[field], declared, seen, caught, escaped }
    )),
    calls: calls.map(([status, test, location, query, url, request, response]) => (
      { status, test: texts[test], location, query, url, request, response }
    )),
  }));

const kindOf = (fault) => (fault.variant ? `${fault.type} (${fault.variant})` : fault.type);
const familyOf = (fault) => (fault.type.startsWith("invariant:") ? "invariant" : fault.type);
const shortName = (test) => test.replace(/[^/]*$/, (name) => name.split(".").slice(-2).join("."));
const number = (count) => count.toLocaleString("en");

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return groups;
}

// Every word of the query must appear, in any order.
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (lowerCaseText) => words.every((word) => lowerCaseText.includes(word));
}
