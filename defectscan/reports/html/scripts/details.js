// One module's reasons, past fixes and metrics.

const FIXES_SHOWN = 3;

function moduleDetails(module, { onShowFunctions }) {
  const hasFunctions = module.level === "file" && modulesAt("function").some(({ path }) => path === module.path);
  return [
    make("h2", breakable(module.name)),
    link(".place", breakable(module.place), module.url),
    module.file.isUncommitted && make("p.quiet", "This file has uncommitted changes, so there is no link to it."),
    make("div.standing", scoreChip(module), make("div", make("p", "chance of a bug fix within a year"), make("p.quiet", standing(module)))),
    hasFunctions && button(".button.more", "Show its functions", () => onShowFunctions(module.path)),
    ...phraseList("This change", module.movement),
    ...phraseList("Why", module.reasons),
    make("h3", "Past fixes"),
    ...pastFixes(module),
    make("h3", "Metrics"),
    measures(module),
  ];
}

function standing({ level, rank, lines }) {
  if (!data.isPlan) return `Rank ${figure(rank)} of ${counted(data.totals[level], level)}, ${data.order}`;
  const step = `${level === "file" ? "First read at step" : "Step"} ${figure(rank)} of ${figure(data.rows.function.length)}`;
  return `${step}, ${counted(lines, "line")} to read`;
}

function phraseList(title, numbers) {
  if (!numbers.length) return [];
  return [make("h3", title), make("ul.phrases", ...phrases(numbers).map((phrase) => make("li", phrase)))];
}

function pastFixes({ fixes }) {
  if (!fixes.length) return [make("p.quiet", "None in the history that was read.")];
  const earlier = fixes.slice(FIXES_SHOWN);
  return [
    fixList(fixes.slice(0, FIXES_SHOWN)),
    earlier.length && make("details", make("summary", `And ${figure(earlier.length)} earlier`), fixList(earlier)),
  ];
}

function fixList(numbers) {
  return make("ol.fixes", ...numbers.map((number) => {
    const { commit, url, date, subject, issues } = data.fixes[number];
    const cited = issues.map(([issue, issueUrl]) => link("", issue, issueUrl));
    return make("li", make("p", subject), make("p.quiet", make("time", date), link(".place", commit, url), ...cited));
  }));
}

function measures(module) {
  const rows = data.metrics.map((name, index) => {
    const value = module.metrics[index];
    const shown = value > 0 && value < 0.1 ? value.toPrecision(2) : figure(value >= 100 ? Math.round(value) : value);
    return make("div", make("dt", name.replaceAll("_", " ")), make("dd", shown));
  });
  return make("dl.measures", ...rows);
}
