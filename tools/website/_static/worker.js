// Runs Python away from the page, which stays alive whatever Python does.

import { loadPyodide } from "../python/pyodide.mjs";
import { PYTHON_BYTES } from "./catalogue.js";
import { startPython } from "./start.js";

const SILENCE = 45; // seconds without a byte, after which a download is taken for lost

const fail = (error) => postMessage({ failure: error.message ?? String(error) });
const plainFetch = fetch;
let [received, downloads, timer] = [0, 0, null];

function expectBytes() {
  clearTimeout(timer);
  if (downloads) timer = setTimeout(() => fail("the connection went quiet"), 1000 * SILENCE);
}

// Pyodide fetches its own files, and waits for ever if one fails. So every download is watched.
globalThis.fetch = async (...request) => {
  downloads++;
  expectBytes();
  const response = await plainFetch(...request).catch(fail);
  if (!response.ok)
    fail(`the server answered ${response.status} for ${response.url.split("/").pop()}`);
  count(response.clone().body.getReader()).catch(fail);
  return response;
};

async function count(reader) {
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    received += part.value.length;
    postMessage({ loaded: Math.min(received / PYTHON_BYTES, 1) });
    expectBytes();
  }
  downloads--;
  expectBytes();
}

async function read(name) {
  // The server is asked whether a cached copy is current: a lesson's file must match the package.
  const response = await fetch(new URL(`../python/${name}`, import.meta.url), {
    cache: "no-cache",
  });
  return new Uint8Array(await response.arrayBuffer());
}

const started = startPython(loadPyodide, read);
started.then(() => postMessage({ ready: true }), fail);

addEventListener("message", async ({ data: { id, name, values, files } }) => {
  try {
    const bytes = await (await started)(name, values, files);
    postMessage({ id, bytes }, [bytes.buffer]);
  } catch (error) {
    fail(error);
  }
});
