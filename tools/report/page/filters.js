// The filters, which choose among the findings, the rows of the table and the changes between two columns.

const filters = byId("filters");
const fields = filters.elements;
const cards = [...document.querySelectorAll(".driver")];
const cardsAtFirst = 12;
let showsEveryCard = false;

const wordsOf = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);
const tokensOf = (text) => text.toLowerCase().split(/[^\p{L}\p{N}._]+/u).filter(Boolean);
const knownNames = new Set(data.probes.flatMap((probe) => probe.uses ?? []));
const knownWords = new Set([...knownNames].map((name) => name.toLowerCase()));

// Each word must start one of the column's own, so that "pocl 6" finds no other release. An id counts only whole.
function chooseColumns() {
  const choices = fields.drivers.value.split(",").map((choice) => choice.trim()).filter(Boolean);
  return [...data.devices.keys()].filter((column) => {
    const { id, label, vendor, platform, name } = data.devices[column];
    const own = tokensOf([label, vendor, platform, name].join(" "));
    const fits = (choice) => choice === id || tokensOf(choice).every((word) => own.some((token) => token.startsWith(word)));
    return choices.length === 0 || choices.some(fits);
  });
}

// The name of a built-in or a call is sought as that, or "sin" would find every "using".
function textMatches(row, columns) {
  const probe = data.probes[row];
  const results = () => columns.flatMap((column) => data.cells[column][row].results);
  return wordsOf(fields.text.value).every((word) => {
    if (knownWords.has(word)) return [...(probe.uses ?? []), probe.id.replace(".", " ")].flatMap(tokensOf).includes(word);
    const told = results().flatMap((result) => [result.detail, ...(result.cases ?? []).map((one) => one.id)]);
    const texts = [probe.id, probe.summary, probe.rule, probe.workaround, probe.fix, ...(probe.uses ?? []), ...told];
    return texts.join("\n").toLowerCase().includes(word);
  });
}

function probeMatches(row, columns) {
  const isChosen = (name) => !fields[name].value || data.probes[row][name] === fields[name].value;
  return isChosen("suite") && isChosen("kind") && textMatches(row, columns);
}

function cellMatches(row, column) {
  const { classList } = cellAt(row, column);
  const impacts = fields.impact.value === "harmful" ? data.impacts.slice(0, data.impacts.indexOf("minor")) : [fields.impact.value];
  const hasImpact = !fields.impact.value || impacts.some((impact) => classList.contains(`impact-${impact}`));
  return hasImpact && (!fields.status.value || classList.contains(fields.status.value));
}

function rowMatches(row) {
  const statuses = () => shownColumns.flatMap((column) => data.cells[column][row].results).map((result) => result.status);
  if (fields.differ.checked && new Set(statuses()).size < 2) return false;
  const asksOfCells = fields.status.value || fields.impact.value;
  if (asksOfCells && !shownColumns.some((column) => cellMatches(row, column))) return false;
  return probeMatches(row, shownColumns);
}

// Invalid calls stay folded until they are asked for. So do the rest, where there would be too many to read.
function filterCard(card, column, rowsLeft, isNarrowed) {
  let count = 0;
  for (const group of card.querySelectorAll("details")) {
    const items = [...group.querySelectorAll("li")];
    for (const item of items) {
      const row = Number(item.dataset.row);
      item.hidden = !rowsLeft.has(row) || !cellMatches(row, column) || !textMatches(row, [column]);
    }
    const left = items.filter((item) => !item.hidden).length;
    const name = group.dataset.group;
    const isAside = name === "invalid-call" || (name === "minor" && !isNarrowed);
    group.querySelector("b").textContent = left;
    group.hidden = left === 0;
    group.open = name === fields.impact.value || name === "baseline" || (!isAside && (isNarrowed || shownColumns.length <= 4));
    count += left;
  }
  return count;
}

function filterCards() {
  const isNarrowed = ["text", "suite", "status", "impact", "kind"].some((name) => fields[name].value);
  const rowsLeft = new Set(shownRows);
  const wanted = shownColumns.filter((column) => filterCard(cards[column], column, rowsLeft, isNarrowed) > 0 || !isNarrowed);
  const shown = new Set(showsEveryCard ? wanted : wanted.slice(0, cardsAtFirst));
  cards.forEach((card, column) => (card.hidden = !shown.has(column)));
  Object.assign(byId("every-card"), { hidden: shown.size === wanted.length, textContent: `Show all ${wanted.length} devices` });
  byId("no-finding").hidden = wanted.length > 0;
}

function showComparison() {
  if (!fields.before) return;
  const columns = [fields.before, fields.after].map(({ value }) => data.devices.findIndex(({ id }) => id === value));
  const wantedRows = () => [...rows.keys()].filter((row) => probeMatches(row, columns));
  byId("changes").replaceChildren(...(columns.includes(-1) ? [] : comparison(...columns, wantedRows())));
}

function applyFilters() {
  shownColumns = chooseColumns();
  shownRows = [...rows.keys()].filter(rowMatches);
  showTable();
  filterCards();
  showComparison();
  fields.shown.value = `${shownRows.length} of ${rows.length} probes, ${shownColumns.length} of ${data.devices.length} devices`;
}

byId("known-names").append(...[...knownNames].sort().map((name) => new Option(name)));
for (const select of [fields.before, fields.after]) select?.append(...data.devices.map(({ id, label }) => new Option(label, id)));
byId("every-card").onclick = () => {
  showsEveryCard = true;
  filterCards();
  cards.filter((card) => !card.hidden)[cardsAtFirst].querySelector("a").focus();
};
