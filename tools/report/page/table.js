// The table's links and keys. Text from the matrix reaches the page only as text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const table = document.getElementById("matrix");
const rows = [...table.tBodies[0].rows];

// Links go by ids, so they outlive a merge that adds rows and columns.
const probeFragments = data.probes.map((probe) => `#${encodeURIComponent(probe.id)}`);
const deviceFragments = data.devices.map((device) => `@${encodeURIComponent(device.id)}`);

// Column -1 is the probe's own heading.
const fragmentOf = (row, column) => probeFragments[row] + (deviceFragments[column] ?? "");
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
  for (const driver of document.querySelectorAll(".driver")) {
    for (const link of driver.querySelectorAll("a")) {
      link.href = fragmentOf(link.dataset.row, driver.dataset.column);
      link.title = data.probes[link.dataset.row].summary;
    }
  }
}

// The whole table is one stop for the Tab key.
function moveTabStop(link) {
  if (tabStop) tabStop.tabIndex = -1;
  tabStop = link;
  if (tabStop) tabStop.tabIndex = 0;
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
table.addEventListener("focusin", (event) => moveTabStop(event.target));
table.addEventListener("click", (event) => {
  // A link is shorter than its cell where a neighbour has more lines.
  if (event.target.matches("td")) event.target.querySelector("a").click();
});
