// Calling the server, and asking for its key when it has one.

import { byId } from "./dom.js";

let key = sessionStorage.getItem("key");
let asking = null;

export async function call(path, options = {}) {
  const sent = key;
  const headers = { ...options.headers, ...(sent && { Authorization: `Bearer ${sent}` }) };
  const response = await fetch(path, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server did not answer. Is it still running?");
  });
  if (response.status === 401 && (sent !== key || (await (asking ??= askForKey()))))
    return call(path, options);
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const message = body.detail ?? body.error?.message ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export function post(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

function askForKey() {
  const dialog = byId("key-dialog");
  byId("key-problem").textContent = key ? "That key was refused." : "";
  byId("key").value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const given = dialog.returnValue === "given";
      if (given) sessionStorage.setItem("key", (key = byId("key").value.trim()));
      asking = null;
      resolve(given);
    };
  });
}

export const ask = async (path, body, signal) => (await post(path, body, signal)).json();

// Runs work for one part of the page, which is marked as busy meanwhile. Newer work hangs up on older work,
// and the server then stops it.
export function newest(part, fail) {
  let controller = null;
  return async (work) => {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    part.setAttribute("aria-busy", true);
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) fail(error);
    }
    if (!signal.aborted) part.setAttribute("aria-busy", false);
  };
}
