// A dropped file: sending it, keeping the result in step with the controls, and downloading it.

import { call, oneAtATime, post } from "./api.js";
import { byId, counted, element } from "./dom.js";
import { showGroups } from "./groups.js";

const GONE = 410;
const POLL_MILLISECONDS = 400;
const DOWNLOADS = {
  dedupe: ["Download kept rows", "deduped"],
  cluster: ["Download with clusters", "clustered"],
};
// The reader's messages name the command's options, which are fields here.
const OPTIONS = /--(?:no-)?(sheet|encoding|separator|header)/g;

export function startFiles(models, { reveal, explain }) {
  const [column, model, threshold, suffix] = ["column", "model", "threshold", "suffix"].map(byId);
  const task = () => document.querySelector("[name=task]:checked").value;
  let file = null;
  let upload = null;
  let thresholds = null;
  let work = new AbortController();
  let encoded = false;
  let running = null;

  const request = () => ({
    task: task(),
    column: Number(column.value),
    model: model.value,
    threshold: threshold.valueAsNumber,
  });

  async function send(signal) {
    const query = new URLSearchParams({ name: file.name });
    for (const field of byId("reading").querySelectorAll("[name]"))
      if (field.value) query.set(field.name, field.value);
    return (await call(`page/file?${query}`, { method: "POST", body: file, signal })).json();
  }

  async function ask(path, body, signal) {
    const poll = setInterval(showProgress, POLL_MILLISECONDS);
    try {
      return await post(path, { ...body, file: upload.file }, signal).catch(async (error) => {
        if (error.status !== GONE) throw error;
        upload = await send(signal);
        return post(path, { ...body, file: upload.file }, signal);
      });
    } finally {
      clearInterval(poll);
      byId("progress").hidden = true;
    }
  }

  async function showProgress() {
    const bar = byId("progress");
    bar.hidden = false;
    const answer = await post("page/progress", { file: upload?.file }).catch(() => null);
    if (!answer) return;
    const { done, total } = await answer.json();
    Object.assign(bar, { max: total || 1, value: done });
  }

  const refresh = oneAtATime(async () => {
    if (!upload) return;
    const asked = (running = request());
    const { signal } = work;
    const downloads = [byId("download"), byId("download-report")];
    for (const button of downloads) button.disabled = true;
    byId("outcome").ariaBusy = true;
    let preview = null;
    await reporting(async () => {
      if (column.value === "") throw new Error("Choose the column that holds the texts.");
      preview = await (await ask("page/groups", asked, signal)).json();
      encoded = true;
    });
    if (signal.aborted) return;
    showGroups(preview, asked.task, (left, right) => explain(left, right, asked.model));
    for (const button of downloads) button.disabled = !preview;
    byId("outcome").ariaBusy = false;
  });

  function stopWork() {
    work.abort();
    work = new AbortController();
  }

  // While the texts are still being encoded, the outdated work is left to finish: the next run needs it too.
  function skipOutdatedWork() {
    if (!encoded || JSON.stringify(running) === JSON.stringify(request())) return;
    stopWork();
    refresh();
  }

  async function read() {
    stopWork();
    const { signal } = work;
    upload = null;
    encoded = false;
    byId("workbench").hidden = true;
    byId("reading").hidden = false;
    byId("drop").classList.add("filled");
    byId("file-name").textContent = file.name;
    byId("file-note").textContent = "Reading…";
    byId("remarks").textContent = "";
    await reporting(async () => (upload = await send(signal)));
    if (signal.aborted) return;
    byId("file-note").textContent =
      `${upload ? `${counted(upload.rows, "row")}. ` : ""}Drop or choose another file.`;
    if (!upload) return;
    byId("remarks").textContent = inPageTerms(upload.remarks.join(" "));
    column.replaceChildren(...upload.columns.map((name, at) => element("option", { value: at }, name)));
    column.value = upload.column ?? "";
    thresholds ??= upload.thresholds;
    byId("workbench").hidden = false;
    showGroups(null);
    showTask();
  }

  function take(chosen) {
    if (!chosen) return;
    file = chosen;
    for (const field of byId("reading").querySelectorAll("[name]")) field.value = "";
    suffix.value =
      [...suffix.options].find(({ value }) => file.name.toLowerCase().endsWith(value))?.value ?? ".xlsx";
    read();
  }

  function showTask() {
    threshold.value = thresholds[task()];
    byId("download").textContent = DOWNLOADS[task()][0];
    byId("download-report").hidden = task() !== "dedupe";
    moveThreshold();
  }

  function moveThreshold() {
    thresholds[task()] = threshold.valueAsNumber;
    byId("threshold-value").textContent = threshold.valueAsNumber.toFixed(2);
    refresh();
  }

  const download = (report) =>
    reporting(async () => {
      const name = `${file.name.replace(/\.\w+(\.gz)?$/i, "")}-${report ? "report" : DOWNLOADS[task()][1]}${suffix.value}`;
      const answer = await ask("page/download", { ...request(), suffix: suffix.value, report });
      const href = URL.createObjectURL(await answer.blob());
      element("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });

  model.append(...models.map(({ name }) => element("option", { value: name }, name)));
  column.onchange = model.onchange = () => {
    encoded = false;
    stopWork();
    refresh();
  };
  threshold.oninput = moveThreshold;
  byId("workbench").onchange = skipOutdatedWork;
  for (const radio of document.querySelectorAll("[name=task]")) radio.onchange = showTask;
  byId("reading").onchange = read;
  byId("download").onclick = () => download(false);
  byId("download-report").onclick = () => download(true);
  byId("chooser").onchange = ({ target }) => {
    take(target.files[0]);
    target.value = "";
  };
  acceptDrops((dropped) => {
    reveal();
    take(dropped);
  });
}

// Anywhere on the page, or a near miss would make the browser leave it for the file.
function acceptDrops(take) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").classList.toggle("over", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files[0]);
    });
  }
}

async function reporting(action) {
  byId("file-problem").textContent = "";
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError") byId("file-problem").textContent = inPageTerms(error.message);
  }
}

function inPageTerms(message) {
  return message.replaceAll("give --", "set --").replace(OPTIONS, (_, name) => {
    byId("reading").open = true;
    return `the “${name[0].toUpperCase()}${name.slice(1)}” field`;
  });
}
