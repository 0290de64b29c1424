// Coverage by operation and model, with the totals of each in the first row and column.
/* global pick, html, styled, note, explorable, counted, percent, outcomeCounts */
/* exported drawHeatMap */

// A cell's shade is the index of the first band that holds its percentage.
const NONE = ["0", (value) => value === 0];
const under = (limit) => [`under ${limit}`, (value) => value < limit];
const COVERAGE_BANDS = [NONE, ...[50, 75, 90, 100].map(under), ["100", () => true]];
const FAILURE_BANDS = [NONE, ...[5, 10, 25, 50].map(under), ["50 or more", () => true]];

// By the values of the menu in page.html. Each gives a part and its whole.
const MEASURES = {
  coverage: { bands: COVERAGE_BANDS, of: (counts) => [counts.passed + counts.failed, counts.configurations] },
  weighted: {
    bands: COVERAGE_BANDS,
    of: (counts) => [counts.passed_executions + counts.failed_executions, counts.executions],
  },
  failures: { bands: FAILURE_BANDS, of: (counts) => [counts.failed, counts.configurations] },
};
const MOST_LEVEL_HEADINGS = 7;

function describeCell(operation, model, counts) {
  return [
    `${operation === null ? "All operations" : operation} in ${model === null ? "all models" : model}`,
    `${percent(counts.coverage)} of ${counted(counts.configurations, "configuration")} ran`,
    outcomeCounts(counts),
    `${percent(counts.weighted_coverage)} of ${counted(counts.executions, "execution")}`,
  ].join("\n");
}

// The corner's area grows with the share that failed, so that a few failures everywhere do not hide many in one place.
function heatCell(operation, model, counts, filterBy) {
  const button = html("button", {
    class: counts.failed > 0 ? "has-failures" : null,
    "aria-label": describeCell(operation, model, counts),
    click: () => filterBy({ operation, model }),
  });
  return styled(button, "--corner", `${3 + 9 * Math.sqrt(counts.failed / counts.configurations)}px`);
}

function shade(button, counts, measure) {
  const [part, whole] = measure.of(counts);
  const value = whole > 0 ? (100 * part) / whole : 0;
  button.dataset.shade = measure.bands.findIndex(([, holds]) => holds(value));
  button.textContent = value > 0 && value < 1 ? "<1" : Math.floor(value);
}

function heatKeys({ bands }) {
  const key = (swatch, text) => html("span", { class: "key" }, html("i", swatch), text);
  return [
    ...bands.map(([name], band) => key({ "data-shade": band }, name)),
    ...(bands === FAILURE_BANDS ? [] : [key({ "data-shade": 1, class: "has-failures" }, "failures, by share")]),
    key({ class: "unused" }, "not used by the model"),
  ];
}

// The names of the rows and columns, in which null stands for all, and the counts where two meet, if there are any.
function arrange({ total, by_model, by_operation, heat_map }) {
  const cells = new Map(by_operation.map((row) => [row.name, new Map([[null, row]])]));
  cells.set(null, new Map([[null, total], ...by_model.map((row) => [row.name, row])]));
  for (const cell of heat_map) cells.get(cell.operation).set(cell.model, cell);

  const names = (rows) => [null, ...rows.map((row) => row.name)];
  return { operations: names(by_operation), models: names(by_model), at: (row, column) => cells.get(row).get(column) };
}

function heatTable(rowNames, columnNames, grid) {
  const heading = (scope, name) => html("th", { scope }, html("span", { title: name }, name));
  const row = (cells, i) => html("tr", {}, heading("row", rowNames[i]), cells.map((cell) => html("td", {}, cell)));
  const longest = (names) => Math.max(...names.map((name) => name.length));
  const table = html(
    "table",
    { class: columnNames.length > MOST_LEVEL_HEADINGS ? "slanted" : "level", "aria-label": "Heat map" },
    html("thead", {}, html("tr", {}, html("td"), columnNames.map((name) => heading("col", name)))),
    html("tbody", {}, grid.map(row))
  );
  styled(table, "--columns", columnNames.length);
  styled(table, "--longest-model", longest(columnNames));
  return styled(table, "--longest-operation", longest(rowNames));
}

function drawHeatMap(data, filterBy) {
  const section = pick("#heat-map");
  if (data.heat_map.length === 0) {
    section.append(note("No configuration is selected."));
    return;
  }
  const { operations, models, at } = arrange(data);
  const grid = operations.map((operation) =>
    models.map((model) => (at(operation, model) ? heatCell(operation, model, at(operation, model), filterBy) : null))
  );
  const table = heatTable(["All operations", ...operations.slice(1)], ["All models", ...models.slice(1)], grid);
  const legend = html("p", { class: "legend" });
  const menu = pick("[name=measure]");

  function paint() {
    const measure = MEASURES[menu.value];
    section.dataset.measure = menu.value;
    legend.replaceChildren(...heatKeys(measure));
    grid.forEach((cells, i) => cells.forEach((cell, j) => cell && shade(cell, at(operations[i], models[j]), measure)));
  }

  menu.addEventListener("change", paint);
  paint();
  explorable(table, grid);
  section.append(html("div", { class: "scrolls" }, table), legend);
}
