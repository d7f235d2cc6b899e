// One module's reasons, past fixes and metrics.

const FIXES_SHOWN = 3;

function moduleDetails(module, { onJump }) {
  const { isUncommitted, owners } = module.file;
  const hasFunctions =
    module.level === "file" && rowsAt("function").some(({ path }) => path === module.path);
  const meaning = make(
    "div",
    make("p", "chance of a bug fix within a year"),
    make("p.quiet", standing(module)),
  );
  return [
    make("h2", breakable(module.name)),
    link(".place", breakable(module.place), module.url),
    isUncommitted &&
      make("p.quiet", "This file has uncommitted changes, so there is no link to it."),
    owners.length && make("p.quiet", `Owners: ${owners.join(", ")}`),
    make("div.standing", scoreChip(module), meaning),
    hasFunctions &&
      button(".button.more", "Show its functions", () =>
        onJump({ level: "function", in: module.path }),
      ),
    ...(data.hasCoverage ? [make("h3", "Tests"), coverageFigures(module)] : []),
    ...phraseList("This change", module.movement),
    ...phraseList("Why", module.reasons),
    make("h3", "Past fixes"),
    ...pastFixes(module),
    make("h3", "Metrics"),
    measures(module),
  ];
}

function standing({ level, rank, lines }) {
  if (!data.isPlan)
    return `Rank ${figure(rank)} of ${counted(data.totals[level], level)}, ${data.orderPhrase}`;
  const step = `${level === "file" ? "First read at step" : "Step"} ${figure(rank)} of ${figure(data.modules.function.length)}`;
  return `${step}, ${counted(lines, "line")} to read`;
}

function coverageFigures(module) {
  return definitions(
    ".figures",
    [COVERED, UNTESTED].map(({ hint, cell }) => [hint, cell(module)]),
  );
}

function phraseList(title, numbers) {
  if (!numbers.length) return [];
  return [
    make("h3", title),
    make("ul.phrases", ...phrases(numbers).map((phrase) => make("li", phrase))),
  ];
}

function pastFixes({ fixes }) {
  if (!fixes.length) return [make("p.quiet", "None in the history that was read.")];
  const earlier = fixes.slice(FIXES_SHOWN);
  return [
    fixList(fixes.slice(0, FIXES_SHOWN)),
    earlier.length &&
      make("details", make("summary", `And ${figure(earlier.length)} earlier`), fixList(earlier)),
  ];
}

function fixList(numbers) {
  return make(
    "ol.fixes",
    ...numbers.map((number) => {
      const { commit, url, date, subject, issues } = data.fixes[number];
      const cited = issues.map(([issue, issueUrl]) => link("", issue, issueUrl));
      return make(
        "li",
        make("p", subject),
        make("p.quiet", make("time", date), link(".place", commit, url), ...cited),
      );
    }),
  );
}

function measures(module) {
  const rows = data.metrics.map((name, index) => {
    const value = module.metrics[index];
    const shown =
      value > 0 && value < 0.1
        ? value.toPrecision(2)
        : figure(value >= 100 ? Math.round(value) : value);
    return [name.replaceAll("_", " "), shown];
  });
  return definitions(".figures.measures", rows);
}
