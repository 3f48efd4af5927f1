// Trying a FAQ: ask, and see the entry that is found and the words that found it.

import { newest } from "./api.js";
import { linkDiagram } from "./diagram.js";
import { byId, element, options, twoPlaces, watchTyping } from "./dom.js";
import { longText } from "./lists.js";
import { preparation, tableSource } from "./source.js";
import { differenceList } from "./verdict.js";

const SAMPLE = `question,answer
How do I get a refund?,Open your order and press Refund. The money is back within five days.
How long does delivery take?,Two to three working days.
Can I change my delivery address?,"Yes, until the parcel has been sent."
I forgot my password,Choose Reset password on the sign-in screen.
Which ways to pay do you take?,"Cards, bank transfer, PayPal and Kakao Pay."
회원 탈퇴는 어떻게 하나요?,설정의 계정 화면에서 탈퇴할 수 있습니다.
선물 포장이 되나요?,결제할 때 선물 포장을 고르세요.
`;
const SAMPLE_QUERY = "How can I get my money back?";

export function startFaq({ models, mostBytes }) {
  const [questions, answers, modelField, entries] = ["questions", "answers", "faq-model", "entries"].map(
    byId,
  );
  const source = tableSource(byId("faq-source"), mostBytes, start);
  const prepared = preparation((settings, signal) =>
    source.ask("page/faq", { ...settings, query: "" }, signal),
  );
  const readQuery = watchTyping(byId("query"), refresh);
  const run = newest(entries, (error) => {
    entries.replaceChildren();
    source.fail(error);
  });

  function start(table) {
    run(() => entries.replaceChildren());
    prepared.forget();
    byId("asking").hidden = !table;
    if (!table) return;
    for (const [at, field] of [questions, answers].entries()) {
      field.replaceChildren(element("option", { value: "" }, "None"), ...options(table.columns));
      field.value = table.faq[at] ?? "";
    }
    byId("query").focus();
    refresh();
  }

  function refresh() {
    const model = models[modelField.value];
    const column = ({ value }) => (value === "" ? null : Number(value));
    const settings = { questions: column(questions), answers: column(answers), model: model.name };
    run(async (signal) => {
      if (!questions.value && !answers.value)
        throw new Error("Choose the column of questions, of answers, or both.");
      await prepared(settings);
      signal.throwIfAborted();
      const hits = await source.ask("page/faq", { ...settings, query: readQuery() }, signal);
      entries.replaceChildren(...(hits.length ? found(hits, model) : []));
    });
  }

  modelField.append(...options(models.map((one) => one.name)));
  questions.onchange = answers.onchange = modelField.onchange = refresh;
  byId("faq-sample").onclick = () => {
    byId("query").value = SAMPLE_QUERY;
    source.take([{ file: new File([SAMPLE], "sample-faq.csv") }]);
  };
  return source.take;
}

function found([best, ...others], model) {
  const fits = best.score >= model.thresholds.cluster;
  return [
    element("h2", { role: "status" }, fits ? "The entry that fits best" : "No entry fits well. The nearest:"),
    entry(best, true),
    ...(others.length ? [element("h2", {}, "Next best"), ...others.map((hit) => entry(hit, false))] : []),
  ];
}

function entry({ text, answer, matched, score, row, diagram, differences }, open) {
  const letters = { left: "You", right: matched === "answer" ? "A" : "Q" };
  const how = matched === "answer" ? "its answer" : "its question";
  const why = element(
    "details",
    {},
    element("summary", {}, `Why? It was found by ${how}`),
    element(
      "div",
      { class: "verdict" },
      linkDiagram(diagram, differences, letters),
      differences.length && element("div", { class: "summary" }, differenceList(differences)),
    ),
  );
  why.open = open;
  return element(
    "article",
    { class: "card entry" },
    element(
      "header",
      {},
      element("h3", {}, longText(text)),
      element("small", {}, `row ${row}`),
      element("b", { title: "Its score, from 0 to 1" }, twoPlaces(score)),
    ),
    answer && answer !== text && element("p", {}, longText(answer)),
    why,
  );
}
