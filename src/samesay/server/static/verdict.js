// One model's account of a pair: the verdict, the scale, what differs, the links, and the terms folded away.

import { ask } from "./api.js";
import { FACTS, linkDiagram } from "./diagram.js";
import { element, twoPlaces } from "./dom.js";
import { heatMap } from "./heat.js";
import { growingList, longText } from "./lists.js";

const TITLES = {
  meaning: ["Meaning", "do they say the same?"],
  structure: ["Structure", "are they built alike?"],
  blend: ["Blend", "meaning and structure"],
};
const FIRST_DIFFERENCES = 4;
// A fold that was opened stays open while its card is drawn anew.
const unfolded = new Set();

export function verdictCard(model, account) {
  const [title, question] = TITLES[model.kind];
  const differences = model.kind === "structure" ? [] : account.differences;
  const summary = element(
    "div",
    { class: "summary" },
    element("h2", { title: `Model: ${model.name}` }, title, element("small", {}, ` ${question}`)),
    element(
      "p",
      { class: "headline" },
      element("b", { class: "score" }, twoPlaces(account.score)),
      element("strong", {}, account.verdict),
    ),
    scale(model.scale, account.score),
    account.frame && [element("h3", {}, "The frame that they share"), longText(account.frame)],
    differenceList(differences),
  );
  const heat = async () => {
    const { left, right } = account;
    return heatMap(await ask("page/heat", { left, right, model: model.name }), account.diagram.links);
  };
  return element(
    "section",
    { class: `card verdict ${model.kind}`, "aria-label": title },
    summary,
    linkDiagram(account.diagram, differences),
    element(
      "div",
      { class: "folds" },
      fold(model, "How the score adds up", () => terms(account.parts)),
      account.diagram && fold(model, "Every word against every word", heat),
    ),
  );
}

function scale(bands, score) {
  const stretches = bands.map(({ start, label }, at) => {
    const end = bands[at + 1]?.start ?? 1;
    const here = score >= start && (score < end || end === 1);
    const title = `${label}: from ${start.toFixed(2)} to ${end.toFixed(2)}`;
    return element("span", { class: here ? "here" : "", title, "--width": end - start }, label);
  });
  const label = `On a scale from 0 to 1: ${bands.map((band) => `${band.label} from ${band.start.toFixed(2)}`).join(", ")}`;
  return element("div", { class: "scale", role: "img", "aria-label": label, "--share": score }, stretches);
}

export function differenceList(differences) {
  if (!differences.length) return null;
  const line = ({ kind, reason }) => element("li", { class: FACTS.has(kind) ? "fact" : "" }, reason);
  const list = element("ul", { class: "differences", "aria-label": "What differs" });
  return [
    element("h3", {}, "What differs"),
    growingList(list, differences, line, FIRST_DIFFERENCES, "difference"),
  ];
}

function terms(parts) {
  const rows = parts.map(({ name, share, about }) => {
    const size = Math.abs(share).toFixed(2);
    if (Number(size) === 0) return null;
    return element(
      "tr",
      { class: share < 0 ? "penalty" : "" },
      element("td", { class: "share" }, `${share < 0 ? "−" : "+"}${size}`),
      element("th", { scope: "row" }, name),
      element("td", {}, about),
    );
  });
  return element("table", { class: "parts" }, element("tbody", {}, rows));
}

function fold(model, title, draw) {
  const name = `${model.kind} ${title}`;
  let drawn = false;
  async function toggle() {
    unfolded[details.open ? "add" : "delete"](name);
    if (!details.open || drawn) return;
    drawn = true;
    try {
      details.append(await draw());
    } catch (error) {
      details.append(element("p", { class: "problem" }, error.message));
    }
  }
  const details = element("details", { toggle }, element("summary", {}, title));
  details.open = unfolded.has(name);
  return details;
}
