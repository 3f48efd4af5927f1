// The two sentences as rows of words, or as columns if they do not fit, with a curve for each link.

import { element, shape, twoPlaces } from "./dom.js";

const SIDES = { left: "A", right: "B" };
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const GAP = 5;

export const FACTS = new Set(["negation", "number", "date", "name", "opposite", "roles"]);

export const overlap = (one, other) => one.start < other.end && other.start < one.end;

const describe = (link) => `“${link.left.text}” and “${link.right.text}” match at ${twoPlaces(link.score)}`;

export function linkDiagram(diagram, differences, letters = SIDES) {
  if (!diagram) {
    const advice = "“Two documents” compares long texts sentence by sentence.";
    return element("p", { class: "diagram empty" }, `All was scored, but it is too long to draw. ${advice}`);
  }
  const { pieces, links, unmatched } = diagram;
  const words = {};
  const rows = Object.entries(letters).map(([side, letter]) => {
    words[side] = pieces[side].map((piece) => ({ piece, node: word(piece, side) }));
    const nodes = words[side].map(({ node }) => node);
    return element("div", { class: `words ${side}` }, element("span", { class: "side" }, letter), nodes);
  });
  const ends = links.map((link) =>
    Object.keys(SIDES).map((side) =>
      words[side].filter(({ piece }) => overlap(piece, link[side])).map(({ node }) => node),
    ),
  );
  const curves = links.map((link, at) =>
    shape(
      "g",
      {
        class: "link",
        "--share": link.score,
        pointerenter: () => light([at]),
        pointerleave: () => light([]),
      },
      ["reach", "curve", "target"].map((part) => shape("path", { class: part })),
    ),
  );
  const canvas = element("div", { class: "canvas", "aria-hidden": true }, shape("svg", {}, curves), rows);
  const key = element("figcaption", { class: "key", "aria-live": "off" }, legend());
  const alone = unmatched.map((span) => `“${span.text}” in ${letters[span.side]} has no match`);
  const spoken = element(
    "ul",
    { class: "unseen" },
    [...links.map(describe), ...alone].map((line) => element("li", {}, line)),
  );
  let current = -1;

  function word(piece, side) {
    const own = () => [...links.keys()].filter((at) => overlap(piece, links[at][side]));
    const kind = piece.unmatched ? "unmatched" : piece.strongest ? "linked" : "";
    const events = {
      pointerover: () => light(own()),
      pointerout: (event) => event.pointerType === "touch" || light([]),
    };
    const differs = differences.some(
      (found) => FACTS.has(found.kind) && found[side] && overlap(piece, found[side]),
    );
    return element(
      "span",
      { class: `word ${kind} ${differs ? "differs" : ""}`, ...events },
      piece.text.trim(),
    );
  }

  function light(chosen) {
    for (const node of canvas.querySelectorAll(".lit")) node.classList.remove("lit");
    for (const at of chosen) for (const node of [curves[at], ...ends[at].flat()]) node.classList.add("lit");
    const reading = element("b", {}, chosen.map((at) => describe(links[at])).join("; "));
    key.replaceChildren(...(chosen.length ? [reading] : legend()));
  }

  function step(event) {
    if (!(event.key in STEPS) || !links.length) return;
    event.preventDefault();
    current = (current + STEPS[event.key] + links.length) % links.length;
    light([current]);
  }

  function focus() {
    if (!links.length || !figure.matches(":focus-visible")) return;
    key.ariaLive = "polite";
    light([(current = 0)]);
    key.append(" · arrow keys for the others");
  }

  function blur() {
    key.ariaLive = "off";
    light([]);
  }

  function layOut() {
    canvas.classList.remove("upright");
    const upright = rows.some((row) => row.scrollWidth > row.clientWidth);
    canvas.classList.toggle("upright", upright);
    const frame = canvas.getBoundingClientRect();
    const paths = ends.map(([left, right]) => trace(left, right, frame, upright));
    for (const [at, [reach, curve]] of paths.entries()) {
      for (const path of curves[at].children) path.setAttribute("d", path.matches(".reach") ? reach : curve);
    }
  }

  // It has no height, so laying the words out again cannot set off its own observer.
  const ruler = element("div", { class: "ruler" });
  new ResizeObserver(layOut).observe(ruler);
  const attributes = {
    class: "diagram",
    tabindex: 0,
    "aria-label": "Links between words",
    keydown: step,
    focus,
    blur,
  };
  const figure = element("figure", attributes, ruler, canvas, spoken, key);
  return figure;
}

function legend() {
  return [
    "Thicker lines are closer matches. ",
    element("span", { class: "dashed" }, "Dashed"),
    " words have none.",
  ];
}

// Works along and across the sentences, so that one set of sums serves rows and columns.
function trace(left, right, frame, upright) {
  if (!left.length || !right.length) return ["", ""];
  const [first, last, near, far] = upright
    ? ["top", "bottom", "left", "right"]
    : ["left", "right", "top", "bottom"];
  const point = (along, across) => (upright ? `${across} ${along}` : `${along} ${across}`);
  const extent = (nodes, edge, gap) => {
    const [head, tail] = [nodes[0], nodes.at(-1)].map((node) => node.getBoundingClientRect());
    const [from, to] = [head[first] - frame[first] + 7, tail[last] - frame[first] - 7];
    return { from, to, middle: (from + to) / 2, across: head[edge] - frame[near] + gap };
  };
  const [a, b] = [extent(left, far, GAP), extent(right, near, -GAP)];
  const between = (a.across + b.across) / 2;
  return [
    [a, b].map((end) => `M${point(end.from, end.across)}L${point(end.to, end.across)}`).join(""),
    `M${point(a.middle, a.across)}C${point(a.middle, between)} ${point(b.middle, between)} ${point(b.middle, b.across)}`,
  ];
}
