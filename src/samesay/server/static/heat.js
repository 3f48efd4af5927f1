// Every word of one sentence against every word of the other. Cells have no number, since a link has its own.

import { overlap } from "./diagram.js";
import { element } from "./dom.js";

const WORDS = ["unlike", "a little alike", "alike", "very alike"];
const EDGES = { top: [-1, 0], bottom: [1, 0], first: [0, -1], last: [0, 1] };

export function heatMap(heat, links) {
  if (!heat) return element("p", { class: "key" }, "It is drawn for up to 40 words a sentence.");
  const { rows, columns, scores } = heat;
  const holds = (link, y, x) =>
    rows[y] && columns[x] && overlap(rows[y], link.left) && overlap(columns[x], link.right);

  function cell(y, x) {
    const score = scores[y * columns.length + x];
    const own = links.filter((link) => holds(link, y, x));
    const kinds = Object.keys(EDGES).filter((edge) => {
      const [down, across] = EDGES[edge];
      return own.some((link) => !holds(link, y + down, x + across));
    });
    const said = `${WORDS[Math.min(Math.floor(score * WORDS.length), WORDS.length - 1)]}${own.length ? ", linked" : ""}`;
    const title = `${rows[y].text} – ${columns[x].text}: ${said}`;
    return element("td", { class: kinds.join(" "), title, "aria-label": said, "--share": score });
  }

  const heading = ({ text }, scope) =>
    element("th", { scope, title: text }, element("span", { dir: "auto" }, text));
  const head = element(
    "tr",
    {},
    element("td"),
    columns.map((column) => heading(column, "col")),
  );
  const body = rows.map((row, y) =>
    element(
      "tr",
      {},
      heading(row, "row"),
      columns.map((_, x) => cell(y, x)),
    ),
  );
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, body));
  return element(
    "figure",
    { class: "heat" },
    element("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Heat map" }, table),
    element(
      "figcaption",
      { class: "key" },
      "Stronger shades are more alike out of context. Links, found in context, are boxed.",
    ),
  );
}
