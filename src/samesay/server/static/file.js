// Deduping or clustering a table: keeping the result in step with the controls, and downloading it.

import { newest } from "./api.js";
import { byId, element, options, save } from "./dom.js";
import { showGroups } from "./groups.js";
import { longText } from "./lists.js";
import { openWhy } from "./navigation.js";
import { preparation, tableSource } from "./source.js";
import { verdictCard } from "./verdict.js";

const DOWNLOADS = {
  dedupe: ["Download kept rows", "deduped"],
  cluster: ["Download with clusters", "clustered"],
};

export function startFile({ models, mostBytes }) {
  const [column, modelField, slider, suffix] = ["column", "model", "threshold", "suffix"].map(byId);
  const downloads = [byId("download"), byId("download-report")];
  const source = tableSource(byId("file-source"), mostBytes, start);
  const prepared = preparation((settings, signal) => source.ask("page/column", settings, signal));
  const run = newest(byId("outcome"), (error) => {
    showGroups(null);
    source.fail(error);
  });
  const runWhy = newest(byId("why-verdict"), ({ message }) =>
    byId("why-verdict").replaceChildren(element("p", { class: "problem" }, message)),
  );
  const kept = new Set();
  let name = "";
  let moved = {};

  const model = () => models[modelField.value];
  const task = () => document.querySelector("[name=task]:checked").value;
  const ofColumn = () => ({ column: Number(column.value), model: model().name });
  // Clusters are found without a threshold.
  const threshold = () => moved[task()] ?? (task() === "dedupe" ? model().thresholds.dedupe : null);
  const grouping = () => ({ ...ofColumn(), task: task(), threshold: threshold() });

  function start(table) {
    run(() => {});
    prepared.forget();
    showGroups(null);
    byId("workbench").hidden = !table;
    if (!table) return;
    name = table.name;
    column.replaceChildren(...options(table.columns));
    column.value = table.column ?? "";
    suffix.value =
      [...suffix.options].find(({ value }) => name.toLowerCase().endsWith(value))?.value ?? ".xlsx";
    byId("search").value = "";
    kept.clear();
    moved = {};
    refresh();
  }

  function refresh() {
    const asked = grouping();
    slider.value = asked.threshold ?? model().thresholds.cluster;
    byId("threshold-value").textContent = asked.threshold?.toFixed(2) ?? "Auto";
    byId("reset").hidden = !(asked.task in moved);
    byId("download").textContent = DOWNLOADS[asked.task][0];
    byId("download-report").hidden = asked.task !== "dedupe";
    for (const button of downloads) button.disabled = true;
    run(async (signal) => {
      if (column.value === "") throw new Error("Choose the column that holds the texts.");
      const table = await prepared(ofColumn());
      signal.throwIfAborted();
      const groups = await source.ask("page/groups", asked, signal);
      showGroups({ task: asked.task, ...table, ...groups, kept, why: (...pair) => why(table, ...pair) });
      for (const button of downloads) button.disabled = false;
    });
  }

  function why({ texts, rows }, left, right) {
    const line = (letter, at) =>
      element(
        "p",
        {},
        element("span", { class: "side" }, letter),
        longText(texts[at]),
        element("small", {}, `row ${rows[at]}`),
      );
    byId("why-texts").replaceChildren(line("A", left), line("B", right));
    byId("why-verdict").replaceChildren();
    openWhy();
    runWhy(async (signal) => {
      const account = await source.ask("page/why", { ...ofColumn(), left, right }, signal);
      byId("why-verdict").replaceChildren(verdictCard(model(), account));
    });
  }

  async function download(report) {
    const stem = `${name.replace(/\.\w+(\.(gz|bz2|xz|zip))?$/i, "")}-${report ? "report" : DOWNLOADS[task()][1]}`;
    const asked = { ...grouping(), suffix: suffix.value, report, keep: [...kept] };
    try {
      save(await (await source.request("page/download", asked)).blob(), stem + asked.suffix);
    } catch (error) {
      source.fail(error);
    }
  }

  const andRefresh = (change) => () => {
    change();
    refresh();
  };
  modelField.append(...options(models.map((one) => one.name)));
  // Scales differ between models, and rows were kept for what one column says.
  modelField.onchange = andRefresh(() => (moved = {}));
  column.onchange = andRefresh(() => kept.clear());
  slider.oninput = andRefresh(() => (moved[task()] = slider.valueAsNumber));
  byId("reset").onclick = andRefresh(() => delete moved[task()]);
  for (const radio of document.querySelectorAll("[name=task]")) radio.onchange = refresh;
  byId("download").onclick = () => download(false);
  byId("download-report").onclick = () => download(true);
  return source.take;
}
