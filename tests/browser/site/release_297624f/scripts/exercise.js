// One exercise: its editor, its buttons and its feedback. Feedback is only ever set as text.

import { activateEditor, replaceText } from "./editor.js";
import { judge, stop } from "./judge.js";
import { showProgress } from "./progress.js";
import { recall, remember } from "./store.js";

export function activateExercise(root) {
  const part = (name) => root.querySelector(`.${name}`);
  const area = root.querySelector("textarea");
  const bar = root.querySelector("progress");

  function save(changes) {
    part("unsaved").hidden = remember(root.id, changes);
  }

  function show(message, printed = "") {
    part("feedback").textContent = message;
    part("printed").textContent = printed;
  }

  function onLoad(fraction) {
    bar.hidden = fraction === 1;
    bar.value = Math.max(fraction, 0.05);
    show(bar.hidden ? "Checking…" : "Loading Python, about 20 MB. Later checks are quick.");
  }

  function setBusy(busy) {
    root.ariaBusy = busy;
    part("stop").hidden = !busy;
    bar.hidden = true;
  }

  async function check() {
    if (root.ariaBusy === "true") return;
    setBusy(true);
    show("Checking…");
    try {
      const { passed, message, printed } = await judge(root.id, area.value, onLoad);
      show(message, printed);
      root.classList.toggle("passed", passed);
      save({ passed });
      showProgress();
    } catch (error) {
      show(error.message);
    }
    setBusy(false);
  }

  const saved = recall(root.id);
  area.value = saved.source ?? area.defaultValue;
  root.classList.toggle("passed", saved.passed === true);
  activateEditor(area, check);
  area.addEventListener("input", () => save({ source: area.value }));
  part("check").addEventListener("click", check);
  part("stop").addEventListener("click", () => stop("Stopped. Your answer is kept."));
  part("restart").addEventListener("click", () => replaceText(area, area.defaultValue));
  part("buttons").hidden = false;
}
