// The filters. Their state is the address's query, so a filtered view has a link too.

const filters = document.getElementById("filters");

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
  const { text, suite, kind, status, impact, differ } = filters.elements;
  const probe = data.probes[row];
  const results = () => shownColumns.flatMap((column) => data.cells[column][row].results);
  if (suite.value && probe.suite !== suite.value) return false;
  if (kind.value && probe.kind !== kind.value) return false;
  const classes = [status.value, impact.value && `impact-${impact.value}`].filter(Boolean);
  const hasThem = (column) => classes.every((name) => cellAt(row, column).classList.contains(name));
  if (classes.length > 0 && !shownColumns.some(hasThem)) return false;
  if (differ.checked && new Set(results().map((result) => result.status)).size < 2) return false;
  if (!text.value) return true;
  const details = results().map((result) => result.detail);
  return holdsAll([probe.id, probe.summary, probe.rule, probe.workaround, ...(probe.uses ?? []), ...details], wordsOf(text.value));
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
  for (const tr of rows) tr.hidden = true;
  revealed = 0;
  revealPast(0);
  table.parentElement.scrollTop = 0;
  filters.elements.shown.value =
    `${shownRows.length} of ${rows.length} probes, ${shownColumns.length} of ${data.devices.length} devices`;
  document.getElementById("no-match").hidden = shownRows.length > 0;
  moveTabStop(rows[shownRows[0]]?.querySelector("a"));
}

function readQuery() {
  const query = new URLSearchParams(location.search);
  for (const field of filters.querySelectorAll("input, select")) {
    if (field.type === "checkbox") field.checked = query.has(field.name);
    else field.value = query.get(field.name) ?? "";
  }
}

function onFilterChange() {
  applyFilters();
  const address = new URL(location);
  address.search = new URLSearchParams([...new FormData(filters)].filter(([, value]) => value));
  history.replaceState(null, "", address);
}

readQuery();
applyFilters();
filters.hidden = false;
table.classList.remove("loading");
filters.addEventListener("input", onFilterChange);
// The fields still hold their values while this event is handled.
filters.addEventListener("reset", () => setTimeout(onFilterChange));
filters.addEventListener("submit", (event) => event.preventDefault());
