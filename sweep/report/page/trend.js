// The pass rate across runs. Positions are percentages, so the chart fits any width without scaling its text.
/* global pick, html, svg, note, explorable, number, percent, day, moment, shortHash */
/* exported drawTrend */

const MOST_DATES = 6;

// Round values from 100 down to below the lowest rate.
function rateTicks(rates) {
  const depth = 100 - Math.min(100, ...rates);
  const step = [0.5, 1, 2, 5, 10, 20].find((size) => depth < 4 * size) || 25;
  const steps = Math.min(Math.max(Math.floor(depth / step) + 1, 2), 100 / step);
  return Array.from({ length: steps + 1 }, (_, i) => 100 - i * step);
}

function describeRun(run, isBaseline) {
  return [
    `Run ${run.pipeline_id}${isBaseline ? ", the baseline" : ""}: ${percent(run.pass_rate)}`,
    `${number(run.passed)} passed, ${number(run.failed)} failed, ${number(run.skipped)} skipped`,
    moment(run.started_at) + (run.git_sha ? ` at ${shortHash(run.git_sha)}` : ""),
  ].join("\n");
}

function gridLine(rate, y) {
  return [
    svg("line", { class: "grid", x1: 0, x2: "100%", y1: y, y2: y }),
    svg("text", { x: -8, y, dy: "0.35em", "text-anchor": "end" }, `${rate}%`),
  ];
}

// Counted back from the last run, so that it has one.
function dateLabels(runs) {
  const stride = Math.ceil(runs.length / MOST_DATES);
  return runs
    .filter((_, i) => (runs.length - 1 - i) % stride === 0)
    .map(({ run, x }) => svg("text", { class: "date", x, y: "100%", dy: 20 }, day(run.started_at)));
}

function drawTrend({ history, baseline, run: thisRun }) {
  const hasRate = (run) => run.pass_rate !== null;
  if (!history.some(hasRate)) {
    pick("#trend").append(note("No test has passed or failed."));
    return;
  }
  const ticks = rateTicks(history.filter(hasRate).map((run) => run.pass_rate));
  const height = (rate) => `${(100 * (100 - rate)) / (100 - ticks[ticks.length - 1])}%`;
  const runs = history.map((run, i) => ({ run, x: `${(100 * (i + 0.5)) / history.length}%` }));
  const points = runs.filter(({ run }) => hasRate(run)).map(({ run, x }) => ({ run, x, y: height(run.pass_rate) }));
  const last = points[points.length - 1];

  const segments = points
    .slice(1)
    .map((to, i) => svg("line", { class: "rate", x1: points[i].x, y1: points[i].y, x2: to.x, y2: to.y }));
  const marks = points.map(({ run, x, y }) =>
    svg("circle", {
      class: run.run_id === thisRun.run_id ? "this-run" : null,
      cx: x,
      cy: y,
      r: 4,
      role: "img",
      "aria-label": describeRun(run, baseline && run.run_id === baseline.run_id),
    })
  );
  const chart = html(
    "div",
    { class: "chart" },
    svg(
      "svg",
      { role: "group", "aria-label": "Pass rate by run" },
      svg("g", { "aria-hidden": true }, ticks.map((rate) => gridLine(rate, height(rate))), dateLabels(runs), segments),
      svg("text", { class: "last", x: last.x, y: last.y, dx: 10, dy: "0.35em" }, percent(last.run.pass_rate)),
      marks
    )
  );
  explorable(chart, [marks]);
  pick("#trend").append(chart);
}
