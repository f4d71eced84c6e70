// Two columns, case by case. It follows tools/results/compare.cpp, and a test holds it to `clquirks diff`.

const impactRank = (impact) => data.impacts.indexOf(impact);
const isFinding = (state) => ["quirk", "fail", "crash", "timeout"].includes(state.status);
const hasVerdict = (state) => isFinding(state) || state.status === "pass";
const askedCases = (result, probe) => result.asked ?? probe.cases ?? [];
const notRunCases = (result) => (result.not_run ?? []).flatMap((group) => group.cases);
const tellsOfCases = (result) => result.status === "pass" || Boolean(result.cases);

function wasAsked(id, result, probe) {
  const asked = askedCases(result, probe);
  return id === "whole" ? !result.partial : asked.length === 0 || asked.includes(id);
}

function stateOfCase(id, result, probe) {
  const finding = result.cases?.find((one) => one.id === id);
  return finding ?? (wasAsked(id, result, probe) && !notRunCases(result).includes(id) ? { status: "pass" } : {});
}

function changeBetweenFindings(was, now) {
  const haveImpacts = was.impact && now.impact;
  if (haveImpacts && impactRank(now.impact) < impactRank(was.impact)) return "worse";
  if (was.status === "quirk" && now.status !== "quirk") return "worse";
  return was.status !== now.status || (haveImpacts && was.impact !== now.impact) ? "changed" : null;
}

function changeBetween(was, now) {
  if (isFinding(now) && isFinding(was)) return changeBetweenFindings(was, now);
  if (isFinding(now)) return hasVerdict(was) ? "worse" : "unmatched";
  if (was.status === now.status) return null;
  if (now.status === "pass" && isFinding(was)) return was.flaky || now.flaky ? "changed" : "better";
  if (was.status === "pass" && now.status === "blocked") return "worse";
  return hasVerdict(was) || hasVerdict(now) ? "unmatched" : null;
}

// A fault that strikes at random does so in another case each time.
const isSameRandomFault = (before, now) =>
  now.flaky && before.cases?.some((then) => then.flaky && then.status === now.status && impactRank(then.impact) <= impactRank(now.impact));

function differencesBetween(before, after, probe) {
  const differences = [];
  const add = (name, was, now, change = changeBetween(was, now)) => change && differences.push({ name, was, now, change });
  if (tellsOfCases(before) && tellsOfCases(after)) {
    for (const id of new Set([...(after.cases ?? []), ...(before.cases ?? [])].map((one) => one.id))) {
      const [was, now] = [before, after].map((result) => stateOfCase(id, result, probe));
      if (isFinding(now) && !isFinding(was) && isSameRandomFault(before, now)) add(id, was, now, "changed");
      else if (isFinding(now) || wasAsked(id, after, probe)) add(id, was, now);
    }
  } else if (!hasVerdict(before) && after.command) {
    add("whole", before, after, "worse");
  } else if (!(isFinding(before) && after.status === "pass" && after.partial)) {
    add("whole", before, after);
  }
  if (isFinding(before) && isFinding(after) && before.workaround === "works" && after.workaround === "fails") {
    add("the workaround", { status: "works" }, { status: "fails" }, "worse");
  }
  return differences;
}

function differenceText({ name, was, now }) {
  const state = ({ status, impact }) => (status ?? "not run") + (impact ? ` (${impact})` : "");
  return `${name === "whole" ? "" : `${name}: `}${state(was)} → ${state(now)}`;
}

function changeItem({ row, differences }, column) {
  const unfolded = 4;
  const lines = differences.map((one) => element("small", {}, differenceText(one)));
  const rest = lines.splice(unfolded);
  const link = element("a", { href: fragmentOf(row, column) }, data.probes[row].id);
  return element("li", {}, link, lines, rest.length > 0 && folded(counted(rest.length, "more case"), rest));
}

// A probe with a case that got worse and one that got better stands in both lists.
function comparison(before, after, wantedRows) {
  const titles = { worse: "Worse", better: "Better", changed: "Changed otherwise", unmatched: "Judged on only one of the two" };
  const changes = wantedRows.map((row) => {
    const [was, now] = [before, after].map((column) => data.cells[column][row].results[0] ?? {});
    return { row, differences: differencesBetween(was, now, data.probes[row]) };
  });
  const gravity = ({ differences }) => Math.min(...differences.map(({ was, now }) => impactRank(now.impact ?? was.impact ?? "invalid-call")));
  return Object.entries(titles).map(([change, title]) => {
    const items = changes
      .map(({ row, differences }) => ({ row, differences: differences.filter((one) => one.change === change) }))
      .filter(({ differences }) => differences.length > 0)
      .sort((a, b) => gravity(a) - gravity(b));
    const list = element("ul", {}, items.map((item) => changeItem(item, change === "better" ? before : after)));
    const group = folded([element("b", {}, title), `: ${counted(items.length, "probe")}`], list);
    return Object.assign(group, { id: `compare-${change}`, open: change === "worse" || change === "better" });
  });
}
