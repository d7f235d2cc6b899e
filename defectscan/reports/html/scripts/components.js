// Folders, owners and repositories: their columns and their details.

const COMPONENT_FIGURES = [
  { key: "expectedFixes", title: "Expected", hint: "Expected fixes within a year" },
  { key: "shareOfFixes", title: "Share", hint: "Share of all expected fixes" },
  { key: "shareOfLines", title: "Of lines", hint: "Share of all lines" },
  { key: "fixesLastYear", title: "Last year", hint: "Fixes in the last year" },
  COVERED,
  UNTESTED,
];

const figuresOf = (component) =>
  COMPONENT_FIGURES.filter(({ title }) => title in component.figures);

function componentColumns(level) {
  const figures = figuresOf(rowsAt(level)[0]).map((column) => ({
    ...column,
    cell: (row) => row.figures[column.title],
  }));
  return [RANK, { ...NAME, cell: componentCell }, ...figures];
}

function componentCell({ name, note, shareOfFixes, riskiest }) {
  return make(
    "div",
    button(".name", breakable(name), null),
    Object.assign(make("meter"), { value: shareOfFixes, ariaHidden: true }),
    make("p.caution", note),
    make("p.quiet", riskiest.map((each) => `${each.name} ${each.chance}`).join("; ")),
  );
}

function componentDetails(component, { onJump }) {
  const { level, name, path, revision, url, basis, note, figures, riskiest } = component;
  const functions = { level: "function", in: path, owner: level === "owner" ? name : null };
  const rows = figuresOf(component).map(({ title, hint }) => [hint, figures[title]]);
  return [
    make("h2", breakable(name)),
    revision && link(".place", revision, url),
    make("p.quiet", basis),
    make("p.caution", note),
    definitions(".figures", rows),
    riskiest.length && make("h3", "Riskiest functions"),
    make(
      "ol.riskiest",
      ...riskiest.map((each) => riskyFunction(each, (show) => onJump({ ...functions, show }))),
    ),
    riskiest.length && button(".button.more", "Show its functions", () => onJump(functions)),
  ];
}

/** It has details of its own unless --top cut it from the page. */
function riskyFunction({ name, place, rank, score, chance }, onChoose) {
  const module = rowsAt("function").find((each) => each.rank === rank);
  const label = module
    ? button(".plain.name", breakable(name), () => onChoose(module.id))
    : make("span.name", breakable(name));
  return make(
    "li",
    scoreChip({ level: "function", score, chance }),
    make("div", label, make("p.place", breakable(place))),
  );
}
