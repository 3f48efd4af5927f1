// Two documents, and what became of each sentence.

import { ask, call, newest, post } from "./api.js";
import { byId, element, save } from "./dom.js";
import { acceptChoice, bytesOf } from "./dropping.js";
import { alternating, growingList } from "./lists.js";

const ACCEPTED = "This tab takes plain text, Markdown and Word (.docx).";
const NOT_DOCUMENTS = [["a table, which “A file” can read", /\.(xls[xmb]?|ods|parquet)$/]];
const KINDS = {
  changed: "changed in a fact",
  reworded: "reworded",
  moved: "moved",
  added: "added",
  dropped: "dropped",
  same: "the same",
};
const SAMPLE = [
  "Thank you for shopping with us. You may return an item within 30 days. Refunds are paid to the card that you used. " +
    "Delivery is free. Gift cards cannot be exchanged for cash. Our help desk is open on Sundays.",
  "Thank you for shopping with us. Delivery is free. You may return an item within 14 days. " +
    "We pay refunds to the card you used. Our help desk is not open on Sundays. Members earn points on every order.",
];
const PAUSE_MILLISECONDS = 300;
const FIRST_LINES = 100;

export function startDocuments({ mostBytes }) {
  const [changes, problem] = [byId("changes"), byId("documents-problem")];
  const fail = ({ message }) => (problem.textContent = message);
  const run = newest(changes, (error) => {
    changes.replaceChildren();
    fail(error);
  });
  const panes = [...document.querySelectorAll(".document")].map((node) => ({
    node,
    field: node.querySelector("textarea"),
    name: node.querySelector("span"),
    run: newest(node, fail),
  }));

  function refresh() {
    const [left, right] = panes.map(({ field }) => field.value);
    run(async (signal) => {
      if (!left.trim() || !right.trim()) return changes.replaceChildren();
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
      const found = await ask("page/changes", { left, right }, signal);
      draw(found, () => download(left, right).catch(fail));
    });
  }

  async function download(left, right) {
    const names = panes.map(({ node, name }) => name.textContent || node.querySelector("b").textContent);
    save(await (await post("page/comparison", { left, right, names })).blob(), "comparison.html");
  }

  function fill(pane, text, name) {
    [pane.field.value, pane.name.textContent] = [text, name];
    refresh();
  }

  function open(pane, dropped) {
    problem.textContent = "";
    pane.run(async (signal) => {
      const body = await bytesOf(dropped, mostBytes, ACCEPTED, NOT_DOCUMENTS);
      const { name } = dropped.file;
      const answer = await call(`page/document?${new URLSearchParams({ name })}`, {
        method: "POST",
        body,
        signal,
      });
      fill(pane, (await answer.json()).text, name);
    });
  }

  for (const pane of panes) {
    pane.field.oninput = () => {
      problem.textContent = "";
      refresh();
    };
    acceptChoice(pane.node.querySelector("input"), (chosen) => open(pane, chosen));
  }
  byId("documents-sample").onclick = () => {
    problem.textContent = "";
    for (const [at, pane] of panes.entries()) fill(pane, SAMPLE[at], "");
  };
  return (dropped, target) => {
    if (dropped.length > 2) return fail(new Error(`That is ${dropped.length} files. Drop one or two.`));
    const aimed =
      panes.find(({ node }) => node.contains(target)) ?? panes.find(({ field }) => !field.value) ?? panes[1];
    for (const [at, one] of dropped.entries()) open(dropped.length === 2 ? panes[at] : aimed, one);
  };
}

// With `only`, the sentences of that kind alone are listed.
function draw(found, download, only = null) {
  const tile = ([kind, label], at) => {
    const choose = () => {
      draw(found, download, kind === only ? null : kind);
      byId("changes").querySelector(".counts").children[at].focus();
    };
    const count = element("b", {}, found.counts[kind].toLocaleString("en"));
    const button = element(
      "button",
      { class: kind, "aria-pressed": kind === only, click: choose },
      count,
      ` ${label}`,
    );
    return Object.assign(button, { disabled: !found.counts[kind] });
  };
  const lines = found.changes.filter(({ kinds }) => !only || kinds.includes(only));
  byId("changes").replaceChildren(
    element(
      "div",
      { class: "counts", role: "group", "aria-label": "List only" },
      Object.entries(KINDS).map(tile),
    ),
    growingList(element("ul", { class: "card changes" }), lines, line, FIRST_LINES, "sentence", true),
    element("button", { click: download }, "Download as a page"),
  );
}

function line({ kinds, sides, reasons }) {
  const tags = kinds.map((kind) => element("span", { class: `tag ${kind}` }, kind));
  const [left, right] = sides.map((pieces) => element("p", { dir: "auto" }, alternating(pieces)));
  right.append(...reasons.map((reason) => element("small", {}, reason)));
  return element("li", { class: kinds[0] }, element("div", {}, tags), left, right);
}
