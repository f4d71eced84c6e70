// The dialog that a link such as #probe@device opens.

const dialog = document.getElementById("details");

// Strings among the children become text nodes. Empty ones are left out, so `text && element(...)` is optional.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const heading = (text) => element("h3", {}, text);
const paragraph = (...children) => element("p", {}, children);
const preformatted = (text) => text && element("pre", {}, text);
const badge = (status) => element("span", { className: `status ${status.replace(" ", "-")}` }, status);
const source = ({ text, isLink }) => (isLink ? element("a", { href: text, rel: "noopener noreferrer" }, text) : text);
const facts = (pairs) => element("dl", {}, pairs.map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));

function meaningOf(status) {
  const term = [...document.querySelectorAll("#legend dt")].find((dt) => dt.textContent === status);
  return term.nextElementSibling.textContent;
}

function picture({ name, png }) {
  const image = png && element("img", { src: `data:image/png;base64,${png}`, alt: name });
  return element("figure", {}, image, element("figcaption", {}, png ? name : `${name}: left out, as it is not a PNG`));
}

function casesSection({ cases = [], not_run: notRun = [], differences = [] }) {
  const failed = cases.filter(({ id }) => id !== "whole");
  const account = ({ status, impact, expected, observed }) => `${status}, ${impact}: expected ${expected}, observed ${observed}`;
  return [
    differences.length > 0 && [heading("Against the baseline"), preformatted(differences.join("\n"))],
    failed.length > 0 && [heading("Cases that failed"), facts(failed.map((one) => [one.id, account(one)]))],
    notRun.map(({ reason, cases: ids }) =>
      element("details", {}, element("summary", {}, `${ids.length} not run: ${reason}`), paragraph(ids.join(" "))),
    ),
  ];
}

function resultSection(result, probe) {
  const run = data.runs[result.run];
  const reference = probe.suite === "simulation" && run.reference && `, compared with ${run.reference}`;
  return [
    paragraph(badge(result.status), " ", meaningOf(result.status)),
    preformatted(result.detail),
    element("p", { className: "quiet" }, `Run ${run.name}, ${run.date}, ${result.seconds} s`, reference),
    result.impact && paragraph(element("b", {}, `Impact: ${result.impact}.`), " ", meaningOf(`impact: ${result.impact}`)),
    casesSection(result),
    result.command && [heading("The sequence that met it"), preformatted(result.command)],
    result.log && [heading("Log"), preformatted(result.log)],
    (result.pictures ?? []).map(picture),
  ];
}

function workaroundSection(probe, results) {
  if (!probe.workaround) return [heading("Workaround"), paragraph("None is known.")];
  const tries = results.filter((result) => result.workaround).map((result) => [
    paragraph(
      element("b", {}, `It ${result.workaround} on this driver`),
      results.length > 1 && ` in the run ${data.runs[result.run].name}`,
      ".",
    ),
    preformatted(result.workaround_detail),
  ]);
  return [heading("Workaround"), paragraph(probe.workaround), tries, preformatted(probe.workaround_code)];
}

function sourcesSection(probe) {
  const before = probe.required_from ? ` before OpenCL ${probe.required_from}` : "";
  const kind = probe.kind === "conformance"
    ? "A conformance probe: the specification requires this, except where the result is a quirk."
    : `A portability probe: the specification does not require this${before}.`;
  return [
    heading("Specification"),
    paragraph(kind, " ", probe.rule),
    paragraph(source(probe.spec)),
    probe.reports.length > 0 && [
      heading("Reports"),
      element("ul", {}, probe.reports.map((report) => element("li", {}, source(report)))),
    ],
  ];
}

function deviceSection(device) {
  return [
    heading("Device"),
    facts([
      ["Name", device.name],
      ["Platform", `${device.platform}, ${device.platform_version}`],
      ["Driver version", device.driver_version],
      ["Id", device.id],
      ...(device.instruction_set ? [["Instruction set", device.instruction_set]] : []),
      ...Object.entries(device.settings ?? {}),
    ]),
    element("details", {}, element("summary", {}, "What it reports of itself"), facts(Object.entries(device.info))),
  ];
}

function reportSection(probe, device) {
  const kernels = probe.suite === "kernels" ? " --kernels PATH" : "";
  return [
    heading("Tell the vendor"),
    preformatted(`clquirks report matrix.json --probe ${probe.shellWord} --device ${device.shellWord}${kernels} --out report`),
  ];
}

function cellDetails(row, column) {
  const [probe, device] = [data.probes[row], data.devices[column]];
  const { results, onset } = data.cells[column][row];
  const marks = [...cellAt(row, column).querySelectorAll("small")].map((mark) => mark.textContent);
  return [
    device.emulated && element("p", { className: "notice" }, document.getElementById("emulation-notice").textContent),
    (marks.length > 0 || onset) && element("p", { className: "quiet" }, [...marks, onset].filter(Boolean).join(" · ")),
    heading("Expected"),
    paragraph(probe.summary),
    heading("Observed"),
    results.length === 0 && paragraph(badge("not run"), " ", meaningOf("not run")),
    results.map((result) => resultSection(result, probe)),
    workaroundSection(probe, results),
    sourcesSection(probe),
    !device.emulated && cellAt(row, column).classList.contains("finding") && reportSection(probe, device),
    deviceSection(device),
  ];
}

function probeDetails(row) {
  const probe = data.probes[row];
  return [heading("Expected"), paragraph(probe.summary), workaroundSection(probe, []), sourcesSection(probe)];
}

function placeOf(fragment) {
  const [probe, device] = fragment.split("@");
  const row = probeFragments.indexOf(probe);
  const column = device === undefined ? -1 : deviceFragments.indexOf(`@${device}`);
  return row < 0 || (device !== undefined && column < 0) ? null : { row, column };
}

function followFragment() {
  const place = placeOf(location.hash);
  if (!place) return dialog.close();
  const { row, column } = place;
  const device = data.devices[column];
  document.getElementById("details-title").textContent = data.probes[row].id + (device ? ` on ${device.label}` : "");
  document.getElementById("details-body").replaceChildren(
    element("div", {}, device ? cellDetails(row, column) : probeDetails(row)),
  );
  if (dialog.open) return;
  // Closing the dialog gives the focus back: to the link that was followed or, failing one, to the cell.
  if (document.activeElement.hash !== location.hash) focusCell(row, column);
  dialog.showModal();
  dialog.scrollTop = 0;
}

document.getElementById("details-close").addEventListener("click", () => dialog.close());
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("close", () => {
  if (!dialog.open && placeOf(location.hash)) history.replaceState(null, "", location.href.split("#")[0]);
});
addEventListener("hashchange", followFragment);
followFragment();
