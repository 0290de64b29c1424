// What changed since the baseline: new failures, slow-downs, missing tests and fixes.
/* global pick, html, note, Table, namesColumn, errorColumn, number, duration, moment, shortHash */
/* exported drawChanges */

const CHANGES_PER_PAGE = 5;

// A module's name usually begins with its suite, and a card's with its runner's architecture.
function qualified(name, label) {
  return !label || name.startsWith(label) ? name : `${name} (${label})`;
}

function testColumns(selectedHashes, filterBy) {
  const hash = ({ hash: text, config_hash }) =>
    selectedHashes.has(config_hash)
      ? html("button", { class: "link", title: text, click: () => filterBy({ text }) }, shortHash(text))
      : html("span", { title: text }, shortHash(text));

  return [
    { title: "Test", kind: "test", key: (row) => qualified(row.test, row.suite) },
    { title: "Card", kind: "card", key: (row) => qualified(row.card_type, row.runner_card) },
    { title: "Hash", kind: "hash", key: (row) => row.hash, show: hash },
    namesColumn("Models", "models", 2),
  ];
}

function kindsOfChange({ new_failures, slowdowns, missing, fixes, slowdown_threshold }) {
  const time = (title, member) => ({
    title,
    kind: "number",
    key: (row) => row[member],
    show: (row) => html("span", { title: row.metric }, duration(row[member], row.metric)),
  });
  const slowdown = {
    title: "Change",
    kind: "number",
    sorted: "descending",
    key: (row) => row.slowdown,
    show: (row) => html("b", { class: "bad" }, `+${number(Math.round(row.slowdown))}%`),
  };
  const statusNow = { title: "Now", key: (row) => row.status || "no result" };
  const statusBefore = { title: "Before", key: (row) => row.status_before || "failed" };

  return [
    { title: "New failures", mood: "bad", rows: new_failures, columns: [errorColumn(48)] },
    {
      title: `Over ${slowdown_threshold}% slower`,
      mood: "bad",
      rows: slowdowns,
      columns: [time("Before", "duration_before"), time("Now", "duration"), slowdown],
    },
    { title: "Passed before, missing now", mood: "bad", rows: missing, columns: [statusNow] },
    { title: "Fixed", mood: "good", rows: fixes, columns: [statusBefore] },
  ];
}

function drawChanges(data, filterBy) {
  const { baseline } = data;
  const section = pick("#changes");
  if (!baseline) {
    section.append(
      note("No earlier run on this branch or the default one has a card in common. Name one with --baseline.")
    );
    return;
  }
  const commit = baseline.git_sha ? ` at ${shortHash(baseline.git_sha)}` : "";
  const against = `Against run ${baseline.pipeline_id} of ${moment(baseline.started_at)}${commit}`;
  const shared = testColumns(new Set(data.configurations.map((row) => row.config_hash)), filterBy);
  const found = kindsOfChange(data).filter(({ rows }) => rows.length > 0);

  pick("#changes .heading").append(html("p", {}, against));
  if (data.results.compared === 0) section.append(note("No test that ran has an earlier result."));
  else if (found.length === 0)
    section.append(note("No test has newly failed, slowed down, gone missing or been fixed."));
  for (const { title, mood, rows, columns } of found) {
    section.append(
      html("h3", {}, title, " ", html("span", { class: `count ${mood}` }, number(rows.length))),
      new Table({ label: title, columns: [...shared, ...columns], rows, pageSize: CHANGES_PER_PAGE }).element
    );
  }
}
