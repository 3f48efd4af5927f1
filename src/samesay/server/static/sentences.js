// Two sentences in, and a verdict out for meaning and for structure.

import { ask, newest } from "./api.js";
import { byId, element, twoPlaces, watchTyping } from "./dom.js";
import { verdictCard } from "./verdict.js";

const EXAMPLES = {
  "A paraphrase": ["The kids are playing in the garden", "Children play outside in the yard"],
  "같은 뜻": ["내일 아침에 비가 올까요?", "내일 오전에 비 소식이 있나요?"],
  "Two languages": ["다음 기차는 몇 시에 떠나요?", "What time does the next train leave?"],
  "Another amount": ["It costs 30 dollars", "It costs 80 dollars"],
  "A negation": ["Pets are allowed in the rooms", "Pets are not allowed in the rooms"],
  "Swapped roles": ["The bank sued the landlord", "The landlord sued the bank"],
  "Built alike": ["The kids are playing in the garden", "The students are reading in the library"],
};

export function startSentences({ models }) {
  const fields = [byId("left"), byId("right")];
  const readers = fields.map((field) => watchTyping(field, refresh));
  const shown = [
    models[0],
    ...["meaning", "structure"].map((kind) => models.find((one) => one.kind === kind)),
  ];
  const run = newest(byId("verdicts"), ({ message }) => {
    asked = "";
    show([], message.replace("`left`", "Sentence A").replace("`right`", "Sentence B"));
  });
  let asked = "";

  function refresh() {
    const [left, right] = readers.map((read) => read());
    if (asked === (asked = JSON.stringify([left, right]))) return;
    const wanted = left.trim() && right.trim() ? [...new Set(shown)].filter(Boolean) : [];
    run(async (signal) => {
      const answer = async (model) => [
        model,
        await ask("page/compare", { left, right, model: model.name }, signal),
      ];
      show(await Promise.all(wanted.map(answer)), "");
    });
  }

  function compare(pair) {
    [fields[0].value, fields[1].value] = pair;
    refresh();
  }

  for (const [name, pair] of Object.entries(EXAMPLES)) {
    byId("examples").append(element("button", { click: () => compare(pair) }, name));
  }
  if (fields.some((field) => field.value || field === document.activeElement)) refresh();
  else compare(Object.values(EXAMPLES)[0]);
}

function show(answers, problem) {
  byId("verdicts").replaceChildren(...answers.map(([model, account]) => verdictCard(model, account)));
  byId("sentences-problem").textContent = problem;
  byId("sentences-empty").hidden = Boolean(answers.length || problem);
  byId("scores").textContent = answers
    .map(([, { verdict, score }]) => `${verdict}: ${twoPlaces(score)}.`)
    .join(" ");
}
