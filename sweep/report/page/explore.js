// What makes a chart explorable: a tip for the mark under the pointer or in focus, and arrow keys between marks.
/* global pick, styled */
/* exported explorable */

const STEPS = new Map([
  ["ArrowUp", [-1, 0]],
  ["ArrowDown", [1, 0]],
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
]);

function hideTip() {
  pick("#tip").hidden = true;
}

// A mark's tip is its label, so a screen reader says the same.
function showTip(mark) {
  const gap = 8;
  const tip = pick("#tip");
  tip.textContent = mark.getAttribute("aria-label");
  tip.hidden = false;

  const box = mark.getBoundingClientRect();
  const centred = box.left + (box.width - tip.offsetWidth) / 2;
  const left = Math.max(gap, Math.min(centred, document.documentElement.clientWidth - tip.offsetWidth - gap));
  const above = box.top - tip.offsetHeight - gap;
  const top = above >= 0 ? above : box.bottom + gap;
  styled(tip, "translate", `${left + window.scrollX}px ${top + window.scrollY}px`);
}

// The nearest mark in a direction, past any gaps.
function neighbour(grid, [row, column], [down, right]) {
  do {
    row += down;
    column += right;
  } while (grid[row] && grid[row][column] === null);
  return grid[row] && grid[row][column];
}

// `grid` has rows of marks inside `chart`, with null for a gap. The whole chart is one stop for the Tab key.
function explorable(chart, grid) {
  const places = new Map();
  grid.forEach((marks, row) => marks.forEach((mark, column) => mark && places.set(mark, [row, column])));

  let [current] = places.keys();
  for (const mark of places.keys()) mark.tabIndex = mark === current ? 0 : -1;

  chart.addEventListener("pointerover", ({ target }) => (places.has(target) ? showTip(target) : hideTip()));
  chart.addEventListener("pointerleave", hideTip);
  for (const mark of places.keys()) {
    mark.addEventListener("blur", hideTip);
    mark.addEventListener("focus", () => {
      current.tabIndex = -1;
      current = mark;
      current.tabIndex = 0;
      showTip(mark);
    });
  }
  chart.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hideTip();
    if (!STEPS.has(event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = neighbour(grid, places.get(current), STEPS.get(event.key));
    if (next) next.focus();
  });
}
