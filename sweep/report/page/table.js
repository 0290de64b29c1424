// A table that sorts by any column. Only one page of it is in the document, which keeps it quick at any length.
/* global html, number */
/* exported Table, namesColumn, errorColumn */

function compare(left, right) {
  return left < right ? -1 : Number(left > right);
}

// Each column has a `title` and a `key(row)` to sort by. It may have `show(row)`, else it shows the key, and a `kind`,
// which is its class. Numbers sort from the largest first. `sorted` marks the column, and the way, that rows arrive in.
class Table {
  constructor({ label, columns, rows, pageSize }) {
    this.columns = columns;
    this.pageSize = pageSize;
    this.order = null;

    this.headers = columns.map((column) =>
      html(
        "th",
        { scope: "col", class: column.kind || null, "aria-sort": column.sorted || null },
        html("button", { click: () => this.sortBy(column) }, column.title)
      )
    );
    this.body = html("tbody");
    this.range = html("span", { role: "status" });
    this.previous = html("button", { click: () => this.turnTo(this.first - pageSize) }, "Previous");
    this.next = html("button", { click: () => this.turnTo(this.first + pageSize) }, "Next");
    this.pager = html("div", { class: "pager" }, this.range, this.previous, this.next);
    this.pager.hidden = rows.length <= pageSize;

    const table = html("table", { "aria-label": label }, html("thead", {}, html("tr", {}, this.headers)), this.body);
    this.element = html("div", { class: "listing" }, html("div", { class: "scrolls" }, table), this.pager);
    this.show(rows);
  }

  show(rows) {
    this.given = rows;
    this.rows = this.order ? this.sorted(rows) : rows;
    this.turnTo(0);
  }

  // Rows without a value come last in both directions.
  sorted(rows) {
    const { column, sign } = this.order;
    return rows
      .map((row) => ({ row, key: column.key(row) }))
      .sort((a, b) => (a.key === null) - (b.key === null) || sign * compare(a.key, b.key))
      .map(({ row }) => row);
  }

  sortBy(column) {
    const header = this.headers[this.columns.indexOf(column)];
    const before = header.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : column.kind === "number";

    for (const each of this.headers) each.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    this.order = { column, sign: descending ? -1 : 1 };
    this.show(this.given);
  }

  turnTo(first) {
    const total = this.rows.length;
    if (first < 0 || first >= Math.max(total, 1)) return;

    const page = this.rows.slice(first, first + this.pageSize);
    const end = first + page.length;
    this.first = first;
    this.body.replaceChildren(...page.map((row) => this.drawRow(row)));
    this.range.textContent = total > 0 ? `${number(first + 1)}–${number(end)} of ${number(total)}` : "Nothing matches";
    // A button that is really disabled would drop the keyboard's focus.
    this.previous.setAttribute("aria-disabled", first === 0);
    this.next.setAttribute("aria-disabled", end === total);
  }

  drawRow(row) {
    const cells = this.columns.map(({ kind, key, show }) => html("td", { class: kind || null }, (show || key)(row)));
    return html("tr", {}, cells);
  }
}

// The first few names, and a button for the rest.
function nameList(names, most) {
  const chip = (name) => html("span", { class: "chip", title: name }, name);
  if (names.length <= most + 1) return html("div", { class: "chips" }, names.map(chip));

  const list = html("div", { class: "chips", tabindex: -1 }, names.slice(0, most).map(chip));
  const showAll = () => {
    list.replaceChildren(...names.map(chip));
    list.focus();
  };
  list.append(html("button", { class: "chip", click: showAll }, `+${number(names.length - most)} more`));
  return list;
}

// The start of an error, which opens to all of it.
function errorText(error, longestShown) {
  if (error === null) return null;

  const line = error.replace(/\s+/g, " ");
  if (line.length <= longestShown) return line;
  return html("details", {}, html("summary", {}, `${line.slice(0, longestShown)}…`), html("pre", {}, error));
}

function namesColumn(title, member, most) {
  return { title, kind: member, key: (row) => row[member].join(), show: (row) => nameList(row[member], most) };
}

function errorColumn(longestShown) {
  return { title: "Error", kind: "error", key: (row) => row.error, show: (row) => errorText(row.error, longestShown) };
}
