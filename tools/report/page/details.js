// The dialog of a cell, a probe or a column.

const dialog = byId("details");

const source = ({ text, isLink }) => (isLink ? element("a", { href: text, rel: "noopener noreferrer" }, text) : text);

// One word of a POSIX shell's command.
const shellWord = (text) => (/^[\w./-]+$/.test(text) ? text : `'${text.replace(/\p{Cc}/gu, " ").replaceAll("'", "'\\''")}'`);

function meaningOf(status) {
  const term = [...document.querySelectorAll("#legend dt")].find((dt) => dt.textContent === status);
  return term.nextElementSibling.textContent;
}

function picture({ name, png }) {
  const image = png && element("img", { src: `data:image/png;base64,${png}`, alt: name });
  return element("figure", {}, image, element("figcaption", {}, png ? name : `${name}: left out, as it is not a PNG`));
}

function failedCase({ id, status, impact, flaky, expected, observed, backtrace }) {
  const title = paragraph(id !== "whole" && [element("code", {}, id), " "], badge(status), ` ${impact}`, flaky && ", flaky");
  const trace = backtrace && folded("Backtrace", preformatted(backtrace));
  return element("div", { className: "case" }, title, facts([["Expected", expected], ["Observed", observed]]), trace);
}

function casesSection(result, probe) {
  const unfolded = 3;
  const { cases = [], not_run: notRun = [], differences = [] } = result;
  const passed = result.cases ? askedCases(result, probe).filter((id) => stateOfCase(id, result, probe).status === "pass") : [];
  const listed = (ids) => paragraph(element("code", {}, ids.join("  ")));
  return [
    differences.length > 0 && [heading("Against the baseline"), preformatted(differences.join("\n"))],
    cases.slice(0, unfolded).map(failedCase),
    cases.length > unfolded && folded(`${counted(cases.length - unfolded, "more case")} failed`, cases.slice(unfolded).map(failedCase)),
    passed.length > 0 && folded(`${counted(passed.length, "case")} passed`, listed(passed)),
    notRun.map(({ reason, cases: ids }) => folded(`${ids.length} not run: ${reason}`, listed(ids))),
  ];
}

function resultSection(result, probe) {
  const run = data.runs[result.run];
  const reference = probe.uses_reference && run.reference && `, compared with ${run.reference}`;
  return [
    paragraph(badge(result.status), " ", meaningOf(result.status)),
    result.impact && paragraph(element("b", {}, `Impact: ${result.impact}.`), " ", meaningOf(`impact: ${result.impact}`)),
    result.cases ? [casesSection(result, probe), folded("In one line", preformatted(result.detail))] : [preformatted(result.detail), casesSection(result, probe)],
    result.log && element("details", { open: !result.cases }, element("summary", {}, "The driver's log"), preformatted(result.log)),
    (result.pictures ?? []).map(picture),
    quiet(`Run ${run.name}, ${run.date}, ${result.seconds} s`, reference),
  ];
}

function workaroundSection(probe, results) {
  if (!probe.workaround) return [heading("What to do"), paragraph("No workaround is known.")];
  const tried = results.filter((result) => result.workaround);
  const tries = tried.map((result) => [
    paragraph(element("b", {}, `It ${result.workaround} on this driver`), results.length > 1 && ` in the run ${data.runs[result.run].name}`, "."),
    preformatted(result.workaround_detail),
  ]);
  const isProvenFix = probe.fix && tried.length > 0 && tried.every((result) => result.workaround === "works");
  return [
    heading("What to do"),
    paragraph(probe.workaround),
    tries,
    tried.length === 0 && results.some(isFinding) && paragraph("It was not tried on this driver."),
    isProvenFix && paragraph(`This is the fix ${probe.fix}. On Linux, `, element("code", {}, "clquirks exec -- PROGRAM"), " switches it on with no rebuild."),
    copyable(probe.workaround_code),
  ];
}

function ruleSection(probe) {
  const before = probe.required_from ? ` before OpenCL ${probe.required_from}` : "";
  const kind = probe.kind === "conformance"
    ? "A conformance probe: the specification requires this, except where the result is a quirk."
    : `A portability probe: the specification does not require this${before}.`;
  return [
    heading("The rule"),
    paragraph(probe.rule, " ", kind),
    paragraph(source(probe.spec)),
    probe.reports.length > 0 && [heading("Reports"), element("ul", {}, probe.reports.map((report) => element("li", {}, source(report))))],
  ];
}

function codeSection({ code, files }) {
  return code && [
    heading("The probe and its kernels"),
    quiet(`As clquirks ${data.version} has them.`),
    folded("The probe", preformatted(code)),
    files.map((file) => folded(file, preformatted(data.files[file]))),
  ];
}

function reproducingSection(probe, device, result) {
  const chosen = `--probe ${shellWord(probe.id)}${probe.suite === "kernels" ? " --kernels PATH" : ""}`;
  const gravest = result.cases?.[0].id ?? "whole";
  const rerun = `clquirks run ${chosen}${gravest === "whole" ? "" : ` --case ${shellWord(gravest)}`}${probe.risky ? " --risky" : ""} --out rerun`;
  return [
    heading("To see it again"),
    probe.risky && paragraph(element("b", {}, "This probe may hang a GPU or exhaust its memory.")),
    copyable(result.command ?? rerun),
    !device.emulated && [
      paragraph("For the vendor, this writes a report and a short program with the kernel as it was compiled:"),
      copyable(`clquirks report matrix.json ${chosen} --device ${shellWord(device.id)} --out report`),
    ],
  ];
}

function originSection(device) {
  const runFacts = ({ name, date, version, os, cpu, loader, flags, reference }) =>
    facts([["Run", name], ["Date", date], ["clquirks", version], ["System", os], ["Processor", cpu], ["Loader", loader], ["Options", flags.join(" ") || "none"], ["Reference", reference]]);
  const settings = Object.entries(device.settings ?? {}).map(([name, value]) => `${name}=${value}`);
  return [
    facts([
      ["Name", device.name],
      ["Platform", `${device.platform}, ${device.platform_version}`],
      ["Driver version", device.driver_version],
      ["Id", device.id],
      ["Instruction set", device.instruction_set],
      ["Settings", settings.join(" ") || "none"],
    ]),
    device.runs.map((run) => runFacts(data.runs[run])),
    folded("What it reports of itself", facts(Object.entries(device.info))),
  ];
}

function cellDetails(row, column) {
  const [probe, device] = [data.probes[row], data.devices[column]];
  const { results, onset } = data.cells[column][row];
  const marks = [...cellAt(row, column).querySelectorAll("small")].map((mark) => mark.textContent);
  const finding = results.find(isFinding);
  return [
    (marks.length > 0 || onset) && quiet([...marks, onset].filter(Boolean).join(" · ")),
    heading("What is asked"),
    paragraph(probe.summary),
    heading("What happened"),
    results.length === 0 && paragraph(badge("not run"), " ", meaningOf("not run")),
    results.map((result) => resultSection(result, probe)),
    finding && workaroundSection(probe, results),
    ruleSection(probe),
    finding && [reproducingSection(probe, device, finding), codeSection(probe)],
    heading("The column"),
    paragraph(element("a", { href: fragmentOf(-1, column) }, `Where ${device.label} came from`)),
  ];
}

function detailsOf(row, column) {
  const probe = data.probes[row];
  if (!probe) return originSection(data.devices[column]);
  if (column >= 0) return cellDetails(row, column);
  return [heading("What is asked"), paragraph(probe.summary), workaroundSection(probe, []), ruleSection(probe), codeSection(probe)];
}

function showDetails(row, column) {
  const device = data.devices[column];
  const notice = device?.emulated && element("p", { className: "notice" }, byId("emulation-notice").textContent);
  byId("details-title").textContent = [data.probes[row]?.id, device?.label].filter(Boolean).join(" on ");
  byId("details-body").replaceChildren(element("div", {}, notice, detailsOf(row, column)));
  dialog.dataset.fragment = location.hash;
  // Closing the dialog gives the focus back: to the link that was followed or, failing one, to the cell.
  if (!dialog.open && row >= 0 && document.activeElement.hash !== location.hash) focusCell(row, column);
  if (!dialog.open) dialog.showModal();
  byId("details-close").focus();
  dialog.scrollTop = 0;
}

byId("details-close").addEventListener("click", () => dialog.close());
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
