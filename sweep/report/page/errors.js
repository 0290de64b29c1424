// The run's failures, grouped by error, with the operations and models that each hits.
/* global pick, html, note, Table, namesColumn, errorColumn, number, shortHash */
/* exported drawErrors */

function drawErrors({ failures }) {
  const example = (row) => html("span", { title: row.example_test }, shortHash(row.example_hash));
  const columns = [
    { title: "Tests", kind: "number", sorted: "descending", key: (row) => row.tests, show: (row) => number(row.tests) },
    errorColumn(160),
    namesColumn("Operations", "operations", 2),
    namesColumn("Models", "models", 5),
    { title: "Example", kind: "hash", key: (row) => row.example_hash, show: example },
  ];

  pick("#errors").append(
    failures.length > 0
      ? new Table({ label: "Failures by error", columns, rows: failures, pageSize: 8 }).element
      : note("No test failed.")
  );
}
