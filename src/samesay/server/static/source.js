// A dropped table: its drop zone, the fields that say how it is read, and the server's copy of it.

import { ask, call, newest, post } from "./api.js";
import { byId, counted } from "./dom.js";
import { acceptChoice, bytesOf } from "./dropping.js";

const GONE = 410;
const POLL_MILLISECONDS = 400;
const ACCEPTED = "This tab takes a table: Excel, CSV, TSV, JSON, Parquet or plain text.";
const NOT_TABLES = [["a Word document, which “Two documents” can compare", /\.docx?$/]];
// The reader's messages name the command's options, which are fields here.
const OPTIONS = /--(?:no-)?(sheet|encoding|separator|header)/g;

// `changed` is called with null when the table goes, and with the server's account of the next once it is read.
export function tableSource(place, mostBytes, changed) {
  place.append(byId("table-source").content.cloneNode(true));
  const part = (selector) => place.querySelector(selector);
  const fields = [...place.querySelectorAll(".reading [name]")];
  const run = newest(place, fail);
  let file = null;
  let upload = null;

  function fail(error) {
    if (!upload) part(".note").textContent = "Drop or choose another file.";
    part(".problem").textContent = inPageTerms(error.message);
  }

  function inPageTerms(message) {
    return message.replaceAll("give --", "set --").replace(OPTIONS, (_, name) => {
      part(".reading").open = true;
      return `the “${name[0].toUpperCase()}${name.slice(1)}” field`;
    });
  }

  async function send(signal) {
    const query = new URLSearchParams({ name: file.name });
    for (const field of fields) if (field.value) query.set(field.name, field.value);
    upload = await (await call(`page/file?${query}`, { method: "POST", body: file.bytes, signal })).json();
  }

  function clear() {
    upload = null;
    changed(null);
    part(".note").textContent = "Reading…";
    part(".remarks").textContent = part(".problem").textContent = "";
  }

  async function read(signal) {
    await send(signal);
    part(".note").textContent = `${counted(upload.rows, "row")}. Drop or choose another file.`;
    part(".remarks").textContent = inPageTerms(upload.remarks.join(" "));
    changed({ ...upload, name: file.name });
  }

  // A file that is of no use leaves the one before it, and the work on that, as they are.
  function take([first, ...rest]) {
    run(async (signal) => {
      if (rest.length) throw new Error(`That is ${rest.length + 1} files. Drop one at a time.`);
      const bytes = await bytesOf(first, mostBytes, ACCEPTED, NOT_TABLES);
      signal.throwIfAborted();
      file = { name: first.file.name, bytes };
      for (const field of fields) field.value = "";
      Object.assign(part(".reading"), { hidden: false, open: false });
      part(".drop").classList.add("filled");
      part("strong").textContent = file.name;
      clear();
      await read(signal);
    });
  }

  async function request(path, body, signal) {
    const bar = part("progress");
    const poll = setInterval(async () => {
      bar.hidden = false;
      const { done, total } = await ask("page/progress", { file: upload?.file }).catch(() => ({}));
      Object.assign(bar, { max: total || 1, value: done ?? 0 });
    }, POLL_MILLISECONDS);
    part(".problem").textContent = "";
    try {
      return await post(path, { ...body, file: upload.file }, signal).catch(async (error) => {
        if (error.status !== GONE) throw error;
        await send(signal);
        return post(path, { ...body, file: upload.file }, signal);
      });
    } finally {
      clearInterval(poll);
      bar.hidden = true;
    }
  }

  acceptChoice(part("[type=file]"), (chosen) => take([chosen]));
  part(".reading").onchange = () => {
    clear();
    run(read);
  };
  return { take, fail, request, ask: async (...given) => (await request(...given)).json() };
}

// Work that several requests need first, such as encoding a column. It is given up only for other settings.
export function preparation(prepare) {
  let last = null;
  const ready = (settings) => {
    const key = JSON.stringify(settings);
    if (last?.key === key) return last.promise;
    ready.forget();
    const controller = new AbortController();
    const own = (last = { key, controller, promise: prepare(settings, controller.signal) });
    own.promise.catch(() => last === own && (last = null));
    return own.promise;
  };
  ready.forget = () => {
    last?.controller.abort();
    last = null;
  };
  return ready;
}
