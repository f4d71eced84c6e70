// The matrix, and the means to show it. Text from the matrix reaches the page only as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// Strings among the children become text nodes. Empty ones are left out, so `text && element(...)` is optional.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const heading = (text) => element("h3", {}, text);
const paragraph = (...children) => element("p", {}, children);
const quiet = (...children) => element("p", { className: "quiet" }, children);
const preformatted = (text) => text && element("pre", {}, text);
const folded = (summary, ...children) => element("details", {}, element("summary", {}, summary), children);
const badge = (status) => element("span", { className: `status ${status.replace(" ", "-")}` }, status);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const facts = (pairs) =>
  element("dl", {}, pairs.filter(([, value]) => value).map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));

// A page that is served without TLS has no clipboard, so the text is selected too.
function copyable(text) {
  if (!text) return null;
  const block = preformatted(text);
  const button = element("button", { type: "button" }, "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(block);
    await navigator.clipboard?.writeText(text);
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
  };
  return element("div", { className: "copyable" }, button, block);
}

// Links go by ids, so they outlive a merge that adds rows and columns.
const probeFragments = data.probes.map((probe) => encodeURIComponent(probe.id));
const deviceFragments = data.devices.map((device) => `@${encodeURIComponent(device.id)}`);

// Row -1 is the column's own heading, and column -1 the row's.
const fragmentOf = (row, column) => `#${probeFragments[row] ?? ""}${deviceFragments[column] ?? ""}`;
