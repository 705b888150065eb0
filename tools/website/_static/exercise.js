// One exercise: its editor, its buttons and its feedback. Feedback is only ever set as text.

import { activateEditor, fit, replaceText } from "./editor.js";
import { showProgress } from "./progress.js";
import { call, loadingWords } from "./python.js";
import { recall, remember } from "./store.js";

const STOPPED = new Error("Stopped. Your answer is kept.");

/** An exercise that needs the notebook has no editor, but may have had one in another release. */
function showStored(root) {
  const area = root.querySelector("textarea");
  area.value = recall(root.id).source ?? "";
  root.querySelector(".stored").hidden = !area.value;
  fit(area);
}

export function activateExercise(root) {
  const part = (name) => root.querySelector(`.${name}`);
  if (!part("editor")) return showStored(root);
  const area = root.querySelector("textarea");
  const bar = root.querySelector("progress");
  const { scopes } = part("editor").dataset;
  const record = recall(root.id); // kept here too, since the browser may refuse to store it
  let running;
  let praise = ""; // the feedback on a pass, while that is the latest run

  function showTick() {
    const current = area.value === record.passedSource;
    root.classList.toggle("passed", current);
    part("tick").hidden = !record.passed;
    part("tick").textContent = current ? "Passed" : "Passed earlier";
    if (praise) part("feedback").textContent = current ? praise : "";
  }

  function save(changes) {
    Object.assign(record, changes);
    part("unsaved").hidden = remember(root.id, changes);
    showTick();
  }

  function show(message, printed = "") {
    part("feedback").textContent = message;
    part("printed").textContent = printed;
  }

  function onLoad(share) {
    bar.hidden = share === null;
    bar.value = share ?? 1;
    show(bar.hidden ? "Checking…" : loadingWords(share));
  }

  function setBusy(busy) {
    if (document.activeElement === part("stop")) part("check").focus();
    root.ariaBusy = busy;
    part("stop").hidden = !busy;
    bar.hidden = true;
  }

  // As for `kernellab --progress`, the best check counts: nothing takes a pass away.
  function note(source, { status, message, printed }) {
    show(message, printed);
    if (status === "passed") {
      praise = message;
      save({ passed: true, passedSource: source });
      showProgress();
    } else if (source === record.passedSource) save({ passedSource: null });
  }

  async function check() {
    if (root.ariaBusy === "true") return;
    const source = area.value; // it may be edited before the verdict comes
    praise = "";
    setBusy(true);
    show("Checking…");
    try {
      running = new AbortController();
      const options = { files: [scopes], onLoad, signal: running.signal };
      note(source, await call("exercises:run", [root.id, source, scopes], options));
    } catch (error) {
      show(error.message + (error === STOPPED ? "" : " Press Check to try again."));
    }
    setBusy(false);
  }

  area.value = record.source ?? area.defaultValue;
  showTick();
  activateEditor(area, check);
  area.addEventListener("input", () => save({ source: area.value }));
  part("check").addEventListener("click", check);
  part("stop").addEventListener("click", () => running.abort(STOPPED));
  part("restart").addEventListener("click", () => replaceText(area, area.defaultValue));
  part("buttons").hidden = false;
}
