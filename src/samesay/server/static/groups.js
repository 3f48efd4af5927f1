// The outcome of deduping or clustering a file.

import { byId, counted, element, twoPlaces } from "./dom.js";

const COUNTS = {
  kept: "rows kept",
  removed: "repeats removed",
  spared: "alike, but not the same",
  clusters: "clusters",
  grouped: "rows in them",
  alone: "rows alone",
};
const WORDING = {
  dedupe: {
    title: "Repeats",
    order: "the closest calls first",
    note: (size) => `kept, for ${counted(size - 1, "repeat")}`,
  },
  cluster: {
    title: "Clusters",
    order: "the largest first",
    note: (size) => `stands for ${counted(size, "row")}`,
  },
};

export function showGroups(preview, task, explain) {
  const counts = Object.entries(preview?.counts ?? {});
  byId("counts").replaceChildren(
    ...counts.map(([name, count]) =>
      element("p", { class: name }, element("b", {}, count.toLocaleString("en")), COUNTS[name]),
    ),
  );
  byId("groups").replaceChildren(...(preview ? sections(preview, WORDING[task], explain) : []));
}

function sections({ groups, hidden, spared }, { title, order, note }, explain) {
  const heading = (name, aside) => element("h2", {}, `${name} `, element("small", {}, aside));
  const parts = groups.length
    ? [heading(title, order), ...groups.map((group) => card(group, note(group.size), explain))]
    : [element("p", { class: "empty" }, "Nothing is grouped at this threshold.")];
  if (hidden) parts.push(element("small", {}, `The download also covers ${counted(hidden, "more group")}.`));
  if (spared.length) parts.push(heading("Alike, but not the same", "both rows are kept"));
  return [...parts, ...spared.map((group) => card(group, `differ in: ${group.difference}`, explain))];
}

function card({ leader, members, size }, note, explain) {
  const line = (entry, kind, end) =>
    element(
      "li",
      { class: kind },
      element("small", { class: "row" }, `row ${entry.row}`),
      element("span", { class: "text", dir: "auto" }, entry.text),
      end,
    );
  const why = (member) =>
    element(
      "button",
      { click: () => explain(leader.text, member.text) },
      `${twoPlaces(member.score)} · why?`,
    );
  const rest = size - 1 - members.length;
  return element(
    "ul",
    { class: "card group" },
    line(leader, "leader", element("small", { class: "note" }, note)),
    members.map((member) => line(member, "member", why(member))),
    rest ? element("li", {}, element("small", {}, `and ${counted(rest, "more row")}`)) : null,
  );
}
