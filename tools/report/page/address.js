// The address is the view: its query holds the filters, and its fragment the open dialog.

let appliedQuery = null;

// Gives what it could not make sense of.
function readQuery() {
  const query = new URLSearchParams(location.search);
  const inputs = [...fields].filter((field) => field.matches("input, select"));
  for (const field of inputs) {
    if (field.type === "checkbox") field.checked = query.has(field.name);
    else field.value = query.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  const isTaken = ([name, value]) => inputs.some((field) => field.name === name && (field.checked || field.value === value));
  return [...query].filter((pair) => !isTaken(pair)).map(([name, value]) => `There is no filter ${name}=${value}, so it is left out.`);
}

// A place of -2 is one that the fragment names and the matrix lacks. Null for a link to a section.
function placeOf(fragment) {
  if (fragment === "" || byId(fragment)?.matches("section")) return null;
  const [probe, ...device] = fragment.split("@");
  const indexIn = (list, text) => (list.includes(text) ? list.indexOf(text) : -2);
  return {
    row: probe === "" ? -1 : indexIn(probeFragments, probe),
    column: device.length === 0 ? -1 : indexIn(deviceFragments, `@${device.join("@")}`),
  };
}

function followAddress() {
  const problems = readQuery();
  if (appliedQuery !== location.search) applyFilters();
  appliedQuery = location.search;

  const fragment = location.hash.slice(1);
  const place = placeOf(fragment);
  const isMissing = place?.row === -2 || place?.column === -2;
  if (isMissing) problems.push(`This matrix has no such ${place.row === -2 ? "probe" : "device"}: ${fragment}`);
  Object.assign(byId("bad-address"), { textContent: problems.join(" "), hidden: problems.length === 0 });
  if (isMissing) byId("bad-address").scrollIntoView({ block: "nearest" });
  if (place && !isMissing) showDetails(place.row, place.column);
  else dialog.close();
}

function onFilterChange() {
  const address = new URL(location);
  address.search = new URLSearchParams([...new FormData(filters)].filter(([, value]) => value));
  history.replaceState(null, "", address);
  followAddress();
}

followAddress();
document.body.classList.remove("loading");
addEventListener("popstate", followAddress);
addEventListener("input", onFilterChange);
// The fields still hold their values while this event is handled.
filters.addEventListener("reset", () => setTimeout(onFilterChange));
filters.addEventListener("submit", (event) => event.preventDefault());
dialog.addEventListener("close", () => {
  const wasOpenedByAddress = !dialog.open && location.hash === dialog.dataset.fragment;
  if (wasOpenedByAddress) history.replaceState(null, "", location.href.split("#")[0]);
});
