// The colours of scores.

// The percentages at which the colour changes. Projects differ tenfold in how often they fix bugs,
// so any one scale would paint some of them a single colour.
const USUAL_SCALE = [5, 10, 20, 35, 50];
const SCALES = [
  [25, 50, 75, 90, 98],
  [10, 25, 50, 75, 90],
  [10, 20, 35, 50, 70],
  USUAL_SCALE,
  [3, 7, 12, 20, 35],
  [2, 4, 7, 12, 20],
  [1, 2, 4, 7, 10],
  [1, 2, 3, 4, 5],
];
const HOTTEST_SHARE = 0.03;

// By the percentage shown, so that equal labels have equal colours.
const reaches = (score, step) => Math.round(score * 100) >= step;
const heatOf = (score, level) => scaleAt(level).filter((step) => reaches(score, step)).length;
const scoreChip = (module) =>
  make(`span.score.heat-${heatOf(module.score, module.level)}`, module.chance);

/** The highest scale whose last colour a few of the lines reach. Only the whole can tell which. */
const scaleAt = cached((level) => {
  const modules = rowsAt(level);
  if (modules.length < data.totals[level]) return USUAL_SCALE;
  const linesFrom = (step) =>
    modules.reduce((sum, { score, lines }) => sum + (reaches(score, step) ? lines : 0), 0);
  const enough = HOTTEST_SHARE * linesFrom(0);
  return SCALES.find((scale) => linesFrom(scale.at(-1)) >= enough) ?? SCALES.at(-1);
});

function scaleLegend(level) {
  const steps = scaleAt(level);
  const labels = steps.map((step, index) =>
    index ? `${steps[index - 1]}–${step}%` : `< ${step}%`,
  );
  return [...labels, `≥ ${steps.at(-1)}%`].map((label, heat) => make(`li.heat-${heat}`, label));
}
