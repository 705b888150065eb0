// Makes calls to the page's Python, and paints frames, for tools/site/node.py.
// Usage: call.js PYTHON_FOLDER WORK_FOLDER

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { Canvas, ImageData, Path2D } from "@napi-rs/canvas";
import { loadPyodide } from "pyodide";
import { paint } from "../_static/paint.js";
import { startPython } from "../_static/start.js";
import { unpack } from "../_static/wire.js";

const [python, work] = process.argv.slice(2);
const read = async (name) => new Uint8Array(await readFile(join(python, name)));
const stdLibURL = join(python, "python_stdlib.zip");
const call = await startPython(() => loadPyodide({ stdLibURL }), read);
Object.assign(globalThis, { ImageData, OffscreenCanvas: Canvas, Path2D });

const calls = JSON.parse(await readFile(join(work, "calls.json"), "utf8"));
const [results, backdrops] = [[], {}];
for (const [name, values, files, size] of calls) {
  const result = await call(name, values, files).then(unpack, ({ message }) => ({
    error: message,
  }));
  if (result?.backdrop) backdrops[files] = unpack(result.backdrop);
  if (size && result.marks) {
    const canvas = new Canvas(...size);
    paint(canvas, size, [...backdrops[files], ...result.marks]);
    await writeFile(join(work, `${results.length}.rgba`), canvas.data());
  }
  results.push(result?.marks ? { ...result, marks: null, backdrop: null } : result);
}
await writeFile(join(work, "results.json"), JSON.stringify(results));
