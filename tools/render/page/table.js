// The table's links, filters and keys. Text from the matrix reaches the page only as text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const table = document.getElementById("matrix");
const filters = document.getElementById("filters");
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

const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);

function holdsAll(texts, words) {
  const text = texts.join("\n").toLowerCase();
  return words.every((word) => text.includes(word));
}

function chooseColumns() {
  const choices = filters.elements.drivers.value.split(",").map(wordsOf).filter((words) => words.length > 0);
  return [...data.devices.keys()].filter((column) => {
    const { id, label, vendor, platform, name } = data.devices[column];
    return choices.length === 0 || choices.some((words) => holdsAll([id, label, vendor, platform, name], words));
  });
}

function rowMatches(row) {
  const { text, suite, kind, status, differ } = filters.elements;
  const probe = data.probes[row];
  const results = () => shownColumns.flatMap((column) => data.cells[column][row].results);
  if (suite.value && probe.suite !== suite.value) return false;
  if (kind.value && probe.kind !== kind.value) return false;
  if (status.value && !shownColumns.some((column) => cellAt(row, column).classList.contains(status.value))) return false;
  if (differ.checked && new Set(results().map((result) => result.status)).size < 2) return false;
  if (!text.value) return true;
  const details = results().map((result) => result.detail);
  return holdsAll([probe.id, probe.summary, probe.rule, probe.workaround, ...details], wordsOf(text.value));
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

function applyFilters() {
  shownColumns = chooseColumns();
  showColumns();
  shownRows = [...rows.keys()].filter(rowMatches);
  const shown = new Set(shownRows);
  rows.forEach((tr, row) => (tr.hidden = !shown.has(row)));
  filters.elements.shown.value =
    `${shownRows.length} of ${rows.length} probes, ${shownColumns.length} of ${data.devices.length} devices`;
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
  const target = cellAt(row, moved(columns, cell.cellIndex - 1, step[1]));
  target.querySelector("a").focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
}

addLinks();
applyFilters();
filters.hidden = false;
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
table.addEventListener("keydown", moveFocus);
table.addEventListener("focusin", (event) => moveTabStop(event.target));
table.addEventListener("click", (event) => {
  // A link is shorter than its cell where a neighbour has more lines.
  if (event.target.matches("td")) event.target.querySelector("a").click();
});
