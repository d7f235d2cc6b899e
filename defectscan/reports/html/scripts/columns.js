// The table's columns. A key is the field that a column sorts by, and its name in the address.

const signed = new Intl.NumberFormat("en", { signDisplay: "exceptZero" }).format;

function columnsAt(level) {
  const name = { key: "name", title: "Name", classes: ".subject", rising: true, cell: nameCell };
  const score = { key: "score", title: "Score", cell: scoreChip };
  const complexity = { key: "complexity", title: "Complexity" };
  const pastFixes = { key: "fixCount", title: "Past fixes" };
  const lines = { key: "lines", title: "Lines" };
  const density = {
    key: "density",
    title: "Fixes/kloc",
    hint: "Expected fixes per thousand lines read",
    cell: (module) => (module.density * 1000).toFixed(1),
  };
  const rank = { key: "rank", title: "Rank", classes: ".rank", rising: true };
  if (data.isPlan) {
    const total = { key: "runningTotal", title: "Running total", rising: true };
    return level === "file"
      ? [{ ...rank, title: "First step" }, score, name, { ...lines, title: "Lines to read" }, total]
      : [{ ...rank, title: "Step" }, score, name, lines, total, density];
  }
  if (data.isChange) {
    const moved = (key, title, hint) => ({ key, title, hint, cell: (module) => signed(module[key]) });
    const points = moved("scoreChange", "Score change", "In percentage points");
    return [rank, score, name, points, moved("complexityChange", "Complexity change"), complexity, pastFixes];
  }
  return [rank, score, name, lines, complexity, pastFixes, density];
}

function nameCell(module) {
  return make(
    "div",
    button(".name", breakable(module.name), null),
    make("span.place", breakable(module.place)),
    module.fails && make("span.over", "over limit"),
    make("p.moved", phrases(module.movement).join("; ")),
    make("p.quiet", phrases(module.reasons).join("; ")),
  );
}
