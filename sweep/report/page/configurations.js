// Every selected configuration, and the form that filters them.
/* global pick, html, Table, namesColumn, errorColumn, OUTCOMES, outcomeLabel, number, shortHash */
/* exported drawConfigurations */

const OUTCOME_ORDER = [...OUTCOMES.keys()];
const COLUMNS = [
  { title: "Outcome", key: (row) => OUTCOME_ORDER.indexOf(row.outcome), show: (row) => outcomeLabel(row.outcome) },
  { title: "Operation", kind: "operation", key: (row) => row.operation },
  {
    title: "Hash",
    kind: "hash",
    key: (row) => row.config_hash,
    show: (row) => html("span", { title: row.config_hash }, shortHash(row.config_hash)),
  },
  { title: "Hardware", kind: "hardware", key: (row) => row.hardware },
  { title: "Mesh", key: (row) => row.mesh },
  {
    title: "Executions",
    kind: "number",
    sorted: "descending",
    key: (row) => row.executions,
    show: (row) => number(row.executions),
  },
  namesColumn("Models", "models", 2),
  errorColumn(30),
];

function searchText({ operation, hardware, mesh, models, error, outcome }) {
  return [operation, hardware, mesh, ...models, error, OUTCOMES.get(outcome)].join("\n").toLowerCase();
}

// Only by its start, and not by a short word: "add" is in one hash of 66.
function namesHash(word, hash) {
  return word.length >= 4 && hash.startsWith(word);
}

// `choices` are pairs of a value and its label.
function offer(select, choices) {
  select.append(new Option("All", ""), ...choices.map(([value, label]) => new Option(label, value)));
}

// Returns a function that sets the form's fields by name, clears the others, and brings the table into view.
function drawConfigurations({ configurations, by_operation, by_model, by_hardware }) {
  const section = pick("#configurations");
  const form = pick("#configurations form");
  const fields = form.elements;
  const table = new Table({ label: "Configurations", columns: COLUMNS, rows: configurations, pageSize: 25 });
  const named = (rows) => rows.map(({ name }) => [name, name]);
  let texts = null; // made at the first search, which most visits never reach

  function applyFilter() {
    const [operation, model, hardware, outcome] = ["operation", "model", "hardware", "outcome"].map(
      (name) => fields[name].value
    );
    const words = fields.text.value.toLowerCase().match(/\S+/g) || [];
    if (words.length > 0 && !texts) texts = configurations.map(searchText);

    table.show(
      configurations.filter(
        (row, i) =>
          (!operation || row.operation === operation) &&
          (!model || row.models.includes(model)) &&
          (!hardware || (row.hardware || "unknown") === hardware) &&
          (!outcome || row.outcome === outcome) &&
          words.every((word) => texts[i].includes(word) || namesHash(word, row.config_hash))
      )
    );
  }

  function setFilter(values) {
    form.reset();
    for (const [name, value] of Object.entries(values)) fields[name].value = value || "";
    applyFilter();
  }

  offer(fields.operation, named(by_operation));
  offer(fields.model, named(by_model));
  offer(fields.hardware, named(by_hardware));
  offer(fields.outcome, [...OUTCOMES]);
  fields.text.addEventListener("input", applyFilter);
  for (const select of form.querySelectorAll("select")) select.addEventListener("change", applyFilter);
  fields.clear.addEventListener("click", () => setFilter({}));
  form.addEventListener("submit", (event) => event.preventDefault());
  table.pager.hidden = false; // it says how many match
  section.append(table.element);

  return (values) => {
    setFilter(values);
    window.location.assign("#configurations"); // so that Back returns to what was chosen
  };
}
