// The table's columns. A key is the field that a column sorts by, and its name in the address.

const signed = new Intl.NumberFormat("en", { signDisplay: "exceptZero" }).format;

const RANK = { key: "rank", title: "Rank", classes: ".rank", rising: true };
const NAME = { key: "name", title: "Name", classes: ".subject", rising: true, cell: nameCell };
const SCORE = { key: "score", title: "Score", cell: scoreChip };
const LINES = { key: "lines", title: "Lines" };
const COMPLEXITY = { key: "complexity", title: "Complexity" };
const PAST_FIXES = { key: "fixCount", title: "Past fixes" };
const RUNNING_TOTAL = { key: "runningTotal", title: "Running total", rising: true };
const DENSITY = {
  key: "density",
  title: "Fixes/kloc",
  hint: "Expected fixes per thousand lines read",
  cell: (module) => (module.density * 1000).toFixed(1),
};
const COVERED = {
  key: "covered",
  title: "Covered",
  hint: "Share of its lines that tests run",
  cell: (module) => data.phrases[module.coverage],
};
const UNTESTED = {
  key: "untestedFixes",
  title: "Untested",
  hint: "Expected fixes in lines that no test runs",
  cell: (module) => data.phrases[module.untested],
};
const MOVEMENT = [
  { key: "scoreChange", title: "Score change", hint: "In percentage points" },
  { key: "complexityChange", title: "Complexity change" },
].map((column) => ({ ...column, cell: (module) => signed(module[column.key]) }));

function moduleColumns(level) {
  const payoff = data.hasCoverage ? [COVERED, UNTESTED] : [];
  if (!data.hasCoverage || data.order === "density") payoff.unshift(DENSITY);
  if (data.isPlan && level === "file") {
    return [
      { ...RANK, title: "First step" },
      SCORE,
      NAME,
      { ...LINES, title: "Lines to read" },
      RUNNING_TOTAL,
    ];
  }
  if (data.isPlan)
    return [{ ...RANK, title: "Step" }, SCORE, NAME, LINES, RUNNING_TOTAL, ...payoff];
  if (data.isChange)
    return [RANK, SCORE, NAME, ...MOVEMENT, PAST_FIXES, ...(data.hasCoverage ? [COVERED] : [])];
  return [RANK, SCORE, NAME, LINES, COMPLEXITY, PAST_FIXES, ...payoff];
}

function nameCell(module) {
  return make(
    "div",
    button(".name", breakable(module.name), null),
    make("span.place", breakable(module.place)),
    module.fails && make("span.over", "over limit"),
    make("p.caution", phrases(module.movement).join("; ")),
    make("p.quiet", phrases(module.reasons).join("; ")),
  );
}
