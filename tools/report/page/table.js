// The table: which of it is shown, its links and its keys.

const table = byId("matrix");
const rows = [...table.tBodies[0].rows];

// Column -1 is the probe's own heading.
const cellAt = (row, column) => rows[row].cells[column + 1];

let shownRows = [];
let shownColumns = [];
let tabStop = null;

// Laying out tens of thousands of cells takes seconds, so a vast table grows as it is scrolled.
const cellsAtOnce = 5000;
let revealed = 0;

function revealPast(position) {
  const end = position + Math.max(40, Math.ceil(cellsAtOnce / (shownColumns.length + 1)));
  if (revealed > position + 20) return;
  for (; revealed < Math.min(end, shownRows.length); ++revealed) rows[shownRows[revealed]].hidden = false;
}

function focusCell(row, column) {
  revealPast(shownRows.indexOf(row));
  const cell = cellAt(row, column);
  cell.querySelector("a").focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function addLinks() {
  rows.forEach((tr, row) => {
    tr.querySelectorAll("a").forEach((link, index) => {
      link.href = fragmentOf(row, index - 1);
      link.tabIndex = -1;
    });
  });
  for (const card of document.querySelectorAll(".driver")) {
    card.querySelector("a").href = fragmentOf(-1, card.dataset.column);
    for (const item of card.querySelectorAll("li")) {
      const { summary } = data.probes[item.dataset.row];
      Object.assign(item.firstChild, { href: fragmentOf(item.dataset.row, card.dataset.column), title: summary });
    }
  }
  for (const link of document.querySelectorAll("a[data-column]")) link.href = fragmentOf(-1, link.dataset.column);
}

// The whole table is one stop for the Tab key.
function moveTabStop(link) {
  if (tabStop) tabStop.tabIndex = -1;
  tabStop = link;
  if (tabStop) tabStop.tabIndex = 0;
}

const columnRules = document.head.appendChild(document.createElement("style"));
const vendorHeadings = [...table.tHead.rows[0].cells].slice(1).map((heading) => ({ heading, span: heading.colSpan }));

function showColumns() {
  const shown = new Set(shownColumns);
  const hidden = [...data.devices.keys()].filter((column) => !shown.has(column));
  const rules = hidden.map((column) => `#matrix td:nth-child(${column + 2}) { display: none; }`).join("\n");
  if (columnRules.textContent !== rules) columnRules.textContent = rules;
  [...table.tHead.rows[1].cells].forEach((heading, column) => (heading.hidden = !shown.has(column)));
  let first = 0;
  for (const { heading, span } of vendorHeadings) {
    const count = shownColumns.filter((column) => column >= first && column < first + span).length;
    heading.hidden = count === 0;
    heading.colSpan = Math.max(count, 1);
    first += span;
  }
  table.style.setProperty("--columns", shownColumns.length);
}

function showTable() {
  showColumns();
  for (const tr of rows) tr.hidden = true;
  revealed = 0;
  revealPast(0);
  table.parentElement.scrollTop = 0;
  byId("no-match").hidden = shownRows.length > 0;
  moveTabStop(rows[shownRows[0]]?.querySelector("a"));
}

function moveFocus(event) {
  const cell = event.target.closest("tbody :is(th, td)");
  if (!cell || event.altKey || event.metaKey) return;
  const columns = [-1, ...shownColumns];
  const far = Infinity;
  const step = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
    PageUp: [-10, 0],
    PageDown: [10, 0],
    Home: [event.ctrlKey ? -far : 0, -far],
    End: [event.ctrlKey ? far : 0, far],
  }[event.key];
  if (!step) return;
  event.preventDefault();
  const moved = (list, from, by) => list[Math.max(0, Math.min(list.length - 1, list.indexOf(from) + by))];
  const row = moved(shownRows, cell.parentElement.sectionRowIndex, step[0]);
  focusCell(row, moved(columns, cell.cellIndex - 1, step[1]));
}

addLinks();
addEventListener("beforeprint", () => revealPast(rows.length));
table.parentElement.addEventListener("scroll", ({ target: box }) => {
  if (box.scrollTop + 1.5 * box.clientHeight > box.scrollHeight) revealPast(revealed);
});
table.addEventListener("keydown", moveFocus);
table.addEventListener("focusin", ({ target }) => target.closest("tbody") && moveTabStop(target));
table.addEventListener("click", (event) => {
  // A link is shorter than its cell where a neighbour has more lines.
  if (event.target.matches("td")) event.target.querySelector("a").click();
});
