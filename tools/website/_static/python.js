// The page's end of the worker. One Python serves every explorer and exercise on the page.

import { PYTHON_BYTES } from "./catalogue.js";
import { unpack } from "./wire.js";

const calls = new Map(); // those that have no answer yet
let worker;
let loaded; // the share of Python that has come, or null once it runs
let count = 0;

/** Returns what to say while Python loads. */
export function loadingWords(share) {
  const size = Math.round(PYTHON_BYTES / 1e6);
  return share < 1 ? `Loading Python, ${size} MB…` : "Starting Python…";
}

function report(share) {
  loaded = share;
  for (const { onLoad } of calls.values()) onLoad(loaded);
}

function discard() {
  worker.onmessage = worker.onerror = null;
  worker.terminate();
  worker = null;
}

function fail(cause) {
  discard();
  const last = cause.trim().split("\n").pop(); // of a traceback
  for (const { reject } of calls.values()) reject(new Error(`Python could not run: ${last}.`));
  calls.clear();
}

function start() {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onerror = (event) => fail(event.message || "its script did not load");
  worker.onmessage = ({ data }) => {
    if (data.bytes) {
      calls.get(data.id).resolve(unpack(data.bytes));
      calls.delete(data.id);
    } else if (data.failure) fail(data.failure);
    else if (loaded !== null) report(data.ready ? null : data.loaded);
  };
  report(0);
  for (const { message } of calls.values()) worker.postMessage(message);
}

/**
 * Calls a function of tools/site/page, such as "exercises:run". Rejects with a sentence.
 * `files` are those of the site's python folder that it opens. `onLoad` gets the share of Python
 * that has come, and then null. `signal` stops the call, and the next Python takes on the others.
 */
export function call(name, values, { files = [], onLoad, signal }) {
  return new Promise((resolve, reject) => {
    const message = { id: ++count, name, values, files };
    calls.set(message.id, { message, resolve, reject, onLoad });
    signal?.addEventListener("abort", () => {
      if (!calls.delete(message.id)) return;
      discard(); // a busy Python hears nothing
      reject(signal.reason);
      if (calls.size) start();
    });
    if (!worker) return start();
    onLoad(loaded);
    worker.postMessage(message);
  });
}
