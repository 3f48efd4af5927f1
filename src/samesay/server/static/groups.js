// The whole outcome of deduping or clustering a table, to list, search and overrule.

import { byId, counted, element, twoPlaces, watchTyping } from "./dom.js";
import { growingList, longText, searchable } from "./lists.js";

const FIRST_GROUPS = 30;
const FIRST_MEMBERS = 4;
const FIRST_ROWS = 100;

const readSearch = watchTyping(byId("search"), list);
let result = null;
let chosen = 0;

export function showGroups(found) {
  if (found?.task !== result?.task) chosen = 0;
  result = found && { ...found, searchable: found.texts.map(searchable) };
  byId("search").hidden = !result;
  list();
}

// Each view lists either groups or single rows.
function views() {
  const members = (groups) => groups.flatMap((group) => group.members);
  if (result.task === "cluster") {
    const { clusters, alone } = result;
    return [
      {
        name: "clusters",
        count: clusters.length,
        groups: clusters,
        about: "The largest first, each under its most typical row.",
      },
      {
        name: "rows in no group",
        count: alone.length,
        rows: alone,
        about: "These are like too few others to make a group.",
      },
    ];
  }
  const { repeats, spared, texts, kept } = result;
  const removed = new Set(members(repeats).flatMap(({ at }) => (kept.has(at) ? [] : at)));
  const rows = texts.flatMap((_, at) => (removed.has(at) ? [] : { at }));
  return [
    {
      name: "repeats removed",
      count: removed.size,
      groups: repeats,
      about: "The closest calls first, each under the row that stays. “Keep” puts one back.",
    },
    {
      name: "alike, but kept",
      count: members(spared).length,
      groups: spared,
      about: "These score as high as repeats, but something differs.",
    },
    { name: "rows kept", count: rows.length, rows, about: "What the download holds, in the file's order." },
  ];
}

const sought = () => searchable(readSearch().trim());

function finder() {
  const text = sought();
  const number = Number(text.replace(/^row /, ""));
  return (at) => result.searchable[at].includes(text) || result.rows[at] === number;
}

const positions = ({ groups, rows }) =>
  rows?.map(({ at }) => at) ??
  groups.flatMap(({ leader, members }) => [leader, ...members.map(({ at }) => at)]);

function drawCounts() {
  const finds = finder();
  const tile = (view, at) => {
    const choose = () => {
      chosen = at;
      list();
      byId("counts").children[at].focus();
    };
    return element(
      "button",
      { "aria-pressed": at === chosen, click: choose },
      element("b", {}, view.count.toLocaleString("en")),
      ` ${view.count === 1 ? view.name.replace(/s\b/, "") : view.name} `,
      sought() && element("mark", {}, `${positions(view).filter(finds).length.toLocaleString("en")} found`),
    );
  };
  byId("counts").replaceChildren(...(result ? views().map(tile) : []));
}

function list() {
  drawCounts();
  byId("groups").replaceChildren();
  byId("listing").textContent = "";
  if (!result) return;
  const { groups, rows, about } = views()[chosen];
  const [finds, text] = [finder(), sought()];
  const named = (group) => searchable(heading(group)).includes(text);
  const items =
    rows?.filter(({ at }) => finds(at)) ??
    groups.filter((group) => named(group) || positions({ groups: [group] }).some(finds));
  byId("listing").textContent = items.length
    ? about
    : text
      ? "Nothing here matches the search."
      : "There are none.";
  if (!items.length) return;
  byId("groups").append(
    rows
      ? growingList(element("ul", { class: "card group" }), items, single, FIRST_ROWS, "row", true)
      : growingList(element("div"), items, card, FIRST_GROUPS, "group", true),
  );
}

const heading = ({ number, keywords }) => (keywords ? `Cluster ${number} ${keywords.join(", ")}` : "");

function line(at, kind, ...rest) {
  const text = result.texts[at].trim()
    ? longText(result.texts[at], sought())
    : element("i", { class: "text" }, "(empty)");
  return element(
    "li",
    { class: kind },
    element("small", { class: "row" }, `row ${result.rows[at]}`),
    text,
    rest,
  );
}

const single = ({ at, number }) =>
  line(at, "single", number !== undefined && element("small", {}, `cluster ${number}`));

function card(group) {
  const { leader, members, number, keywords } = group;
  const finds = finder();
  const found = sought() ? members.filter(({ at }) => finds(at)) : [];
  const ordered = sought() ? [...found, ...members.filter(({ at }) => !finds(at))] : members;
  const title =
    keywords &&
    element(
      "li",
      { class: "title" },
      element("h2", {}, `Cluster ${number}`),
      element(
        "span",
        { class: "keywords" },
        keywords.map((word) => element("span", { dir: "auto" }, word)),
      ),
      element("small", {}, counted(members.length + 1, "row")),
    );
  const rows = element("ul", { class: "card group" }, title, line(leader, "leader"));
  const first = Math.min(found.length, FIRST_ROWS) || FIRST_MEMBERS;
  return growingList(rows, ordered, (entry) => member(leader, entry), first, "row");
}

function member(leader, { at, score, reason }) {
  const why = element(
    "button",
    { class: "pill", click: () => result.why(leader, at) },
    `${twoPlaces(score)} · why?`,
  );
  if (reason) return line(at, "member", why, element("small", { class: "reason" }, reason));
  if (result.task !== "dedupe") return line(at, "member", why);
  const overrule = () => {
    if (!result.kept.delete(at)) result.kept.add(at);
    keep.setAttribute("aria-pressed", result.kept.has(at));
    drawCounts();
  };
  const keep = element(
    "button",
    { class: "pill keep", "aria-pressed": result.kept.has(at), click: overrule },
    "Keep",
  );
  return line(at, "member", why, keep);
}
