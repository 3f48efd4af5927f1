// Two sentences in, and a verdict out for meaning and for structure.

import { oneAtATime, post } from "./api.js";
import { linkDiagram } from "./diagram.js";
import { byId, element, twoPlaces } from "./dom.js";
import { heatMap } from "./heat.js";

const EXAMPLES = {
  "A paraphrase": ["The kids are playing in the garden", "Children play outside in the yard"],
  "같은 뜻": ["내일 아침에 비가 올까요?", "내일 오전에 비 소식이 있나요?"],
  "Two languages": ["다음 기차는 몇 시에 떠나요?", "What time does the next train leave?"],
  "A negation": ["Pets are allowed in the rooms", "Pets are not allowed in the rooms"],
  "Swapped roles": ["The bank sued the landlord", "The landlord sued the bank"],
  "Built alike": ["Where can I buy a cheap bike?", "Where can I find a good dentist?"],
};
const KINDS = {
  meaning: ["Meaning", "Do they say the same?"],
  structure: ["Structure", "Are they built alike?"],
  blend: ["Blend", "Meaning and structure"],
};
// A Korean keyboard shows a syllable's first consonant on its own until the vowel is typed.
const HALF_A_SYLLABLE = /[ㄱ-ㅣ]$/;

export function startComparing(models) {
  const fields = [byId("left"), byId("right")];
  const usual = ["meaning", "structure"].flatMap((kind) => models.find((model) => model.kind === kind) ?? []);
  let shown = usual;
  let composing = null;
  let drawn = "";

  // A field is only ever read while someone types: writing to it would break off a composition.
  function typed(field) {
    if (field !== composing) return field.value;
    const caret = field.selectionEnd;
    return field.value.slice(0, caret).replace(HALF_A_SYLLABLE, "") + field.value.slice(caret);
  }

  const refresh = oneAtATime(async () => {
    const [left, right] = fields.map(typed);
    const asked = left.trim() && right.trim() ? shown : [];
    const wanted = JSON.stringify([left, right, asked]);
    if (wanted === drawn) return;
    byId("verdicts").ariaBusy = true;
    try {
      const ask = async (model) => [
        model,
        await (await post("page/compare", { left, right, model: model.name })).json(),
      ];
      show(await Promise.all(asked.map(ask)), "");
      drawn = wanted;
    } catch (error) {
      show([], error.message.replace("`left`", "Sentence A").replace("`right`", "Sentence B"));
      drawn = "";
    }
  });

  function compare(left, right, name) {
    [fields[0].value, fields[1].value] = [left, right];
    shown = [...models.filter((model) => model.name === name && !usual.includes(model)), ...usual];
    refresh();
  }

  for (const field of fields) {
    field.addEventListener("input", refresh);
    field.addEventListener("compositionstart", () => (composing = field));
    field.addEventListener("compositionend", () => {
      composing = null;
      refresh();
    });
  }
  for (const [name, pair] of Object.entries(EXAMPLES)) {
    byId("examples").append(element("button", { click: () => compare(...pair) }, name));
  }
  if (fields.some((field) => field.value || field === document.activeElement)) refresh();
  else compare(...Object.values(EXAMPLES)[0]);
  return compare;
}

function show(answers, problem) {
  byId("verdicts").replaceChildren(...answers.map(([model, answer]) => verdict(model, answer)));
  byId("verdicts").ariaBusy = false;
  byId("compare-problem").textContent = problem;
  byId("compare-empty").hidden = Boolean(answers.length || problem);
  const scores = answers.map(([{ kind }, { score }]) => `${KINDS[kind][0]} ${twoPlaces(score)}`);
  byId("scores").textContent = scores.join(" · ");
}

function verdict(model, answer) {
  const [title, question] = KINDS[model.kind];
  const parts = Object.entries(answer.parts).flatMap(([name, share]) => {
    const size = Math.abs(share).toFixed(2);
    const style = share < 0 ? { class: "penalty" } : {};
    if (Number(size) === 0) return [];
    return [element("dt", style, name), element("dd", style, `${share < 0 ? "−" : "+"}${size}`)];
  });
  const headline = element(
    "div",
    {},
    element("h2", { title: `Model: ${model.name}` }, title),
    element("small", {}, question),
    element("b", { class: "score" }, twoPlaces(answer.score)),
    element("span", { class: "meter", "--share": answer.score }),
  );
  return element(
    "section",
    { class: `card verdict ${model.kind}`, "aria-label": title },
    element("div", { class: "summary" }, headline, element("dl", { class: "parts" }, parts)),
    linkDiagram(answer),
    heatMap(answer),
  );
}
