// The top of the page: which run this is, the verdict, and the headline figures.
/* global pick, html, number, counted, percent, share, moment, shortHash */
/* exported drawSummary */

function countRegressions({ new_failures, slowdowns, missing }) {
  return new_failures.length + slowdowns.length + missing.length;
}

function drawTitle({ run, selection }) {
  const facts = [
    ["Started", moment(run.started_at)],
    ["Branch", run.git_branch],
    ["Commit", run.git_sha && shortHash(run.git_sha)],
    ["Cards", run.card_types.join(", ")],
    ["Manifest", selection.manifest],
    ["Scope", selection.scope],
    ["Expected", selection.expected],
  ].filter(([, value]) => value);

  document.title = `Run ${run.pipeline_id}, ${run.run_contents}: sweep report`;
  pick("#title").replaceChildren(html("bdi", {}, `Run ${run.pipeline_id}`), " ", html("span", {}, run.run_contents));
  pick("#facts").append(...facts.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));
}

function drawVerdict(data) {
  const regressions = countRegressions(data);
  const verdict = pick("#verdict");

  if (!data.baseline) {
    verdict.textContent = "No earlier run to compare with";
    return;
  }
  if (regressions === 0 && (data.results.compared === 0 || data.results.passed === 0)) {
    verdict.className = "bad";
    verdict.textContent = data.results.passed === 0 ? "No test passed" : "Nothing could be compared";
    return;
  }
  const finding = regressions > 0 ? counted(regressions, "regression") : "No regressions";
  verdict.className = regressions > 0 ? "bad" : "good";
  verdict.append(html("a", { href: "#changes" }, `${finding} since run ${data.baseline.pipeline_id}`));
}

function figure(name, value, remark, detail) {
  return html(
    "section",
    { class: "figure" },
    html("h2", {}, name),
    html("p", {}, html("strong", {}, value), remark),
    html("p", { class: "note" }, detail)
  );
}

// A baseline that was named by hand need not be in the history.
function passRateChange(rate, { baseline, history }) {
  const before = baseline && history.find((run) => run.run_id === baseline.run_id);
  if (!before || before.pass_rate === null || rate === null) return null;

  const points = Math.abs(rate - before.pass_rate).toFixed(1);
  if (Number(points) === 0) return null;
  const [mood, arrow] = rate > before.pass_rate ? ["good", "▲"] : ["bad", "▼"];
  return html("span", { class: mood }, `${arrow} ${points} points`);
}

function drawFigures(data) {
  const { total, results, baseline, new_failures, slowdowns, missing, fixes } = data;
  const ran = `${number(total.passed + total.failed)} of ${counted(total.configurations, "configuration")} ran`;
  const executions = `of the models’ ${counted(total.executions, "execution")}`;
  const rate = share(results.passed, results.passed + results.failed);
  const tests = `${counted(results.passed, "test")} passed, ${number(results.failed)} failed`;
  const kinds = [
    `${number(new_failures.length)} failing`,
    `${number(slowdowns.length)} slower`,
    `${number(missing.length)} missing`,
  ];
  const fixed = fixes.length > 0 ? html("span", { class: "good" }, `${number(fixes.length)} fixed`) : null;

  pick("#figures").append(
    figure("Coverage", percent(total.coverage), null, ran),
    figure("Weighted coverage", percent(total.weighted_coverage), null, executions),
    figure("Pass rate", percent(rate), passRateChange(rate, data), tests),
    baseline
      ? figure("Regressions", number(countRegressions(data)), fixed, kinds.join(", "))
      : figure("Regressions", "–", null, "There is no baseline")
  );
}

// Without this, a trace that was never loaded would look like a sweep that ran little.
function drawUnmatched({ results, unknown, ambiguous }) {
  const notice = pick("#unmatched");
  notice.hidden = unknown + ambiguous === 0;
  notice.textContent =
    `Coverage leaves out ${number(unknown + ambiguous)} of ${counted(results, "result")}: ` +
    `${number(unknown)} matching no traced configuration, and ${number(ambiguous)} matching several.`;
}

function drawSummary(data) {
  drawTitle(data);
  drawVerdict(data);
  drawFigures(data);
  drawUnmatched(data.results);
}
