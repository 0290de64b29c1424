// The four outcomes of a configuration, and bars of how many have each.
/* global pick, html, styled, number, percent */
/* exported OUTCOMES, outcomeLabel, outcomeCounts, drawOutcomes */

// The worst first, which is how they sort.
const OUTCOMES = new Map([
  ["failed", "failed"],
  ["never_run", "never run"],
  ["skipped", "skipped"],
  ["passed", "passed"],
]);
const BAR_ORDER = ["passed", "failed", "skipped", "never_run"];

function outcomeLabel(outcome, ...before) {
  return html("span", { class: "key" }, html("i", { class: outcome }), before, OUTCOMES.get(outcome));
}

// `suffix` picks the weighted counts of a row of coverage, as in "passed_executions".
function outcomeCounts(row, suffix = "") {
  return BAR_ORDER.map((outcome) => `${number(row[outcome + suffix])} ${OUTCOMES.get(outcome)}`).join(", ");
}

function outcomeBar(name, row, coverage, suffix = "") {
  const counts = outcomeCounts(row, suffix);
  const parts = BAR_ORDER.filter((outcome) => row[outcome + suffix] > 0).map((outcome) =>
    styled(html("i", { class: outcome }), "flex-grow", row[outcome + suffix])
  );
  return [
    html("span", { title: name }, name),
    html("div", { class: "bar", role: "img", "aria-label": counts, title: counts }, parts),
    html("b", {}, percent(coverage)),
  ];
}

function drawOutcomes({ total, by_hardware }) {
  pick("#outcomes").append(
    html(
      "div",
      { class: "bars" },
      outcomeBar("Configurations", total, total.coverage),
      outcomeBar("Executions", total, total.weighted_coverage, "_executions"),
      by_hardware.length > 0 ? html("h3", {}, "Configurations by hardware") : null,
      by_hardware.map((row) => outcomeBar(row.name, row, row.coverage))
    ),
    html("p", { class: "legend" }, BAR_ORDER.map((outcome) => outcomeLabel(outcome, `${number(total[outcome])} `)))
  );
}
