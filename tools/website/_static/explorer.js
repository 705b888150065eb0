// One explorer: its controls send events to the lesson's own Python, and frames come back.

import { followKeys, followPointer, inTurn } from "./gestures.js";
import { readLink, writeLink } from "./link.js";
import { Picture } from "./picture.js";
import { call, loadingWords } from "./python.js";
import { ignoreScrolling } from "./slider.js";

const LATE = 400; // milliseconds, after which a picture that is behind its controls fades
const UNDRAWN = "The picture could not be drawn. Change a setting, or press Reset.";

// To set the same text again would cost a layout, and a screen reader would repeat it.
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function activateExplorer(root) {
  const facts = JSON.parse(root.dataset.facts);
  const part = (selector) => root.querySelector(selector);
  const fields = [...root.querySelectorAll(".controls [name]")];
  const choosers = [...root.querySelectorAll("[data-points]")];
  const picture = new Picture(part(".frame"), facts.size);
  const numbers = (inputs, key) => Object.fromEntries(inputs.map((i) => [key(i), Number(i.value)]));
  const steps = () => numbers(fields, ({ name }) => name);
  const linked = readLink(root.id, facts);
  let { edits, problems: unread } = linked;
  let targets;
  let changes = 0; // by the visitor, whose latest must not be undone by an earlier frame

  function label(chosen = {}) {
    for (const field of fields) {
      field.value = chosen[field.name] ?? field.value;
      if (field.type !== "range") continue;
      field.ariaValueText = facts.labels[field.name][field.value];
      write(field.nextElementSibling, field.ariaValueText);
    }
    part(".link").href = writeLink(root.id, facts, steps(), edits);
    write(part(".link"), "Link to this view");
  }

  function say(words, { share = null, failed = false } = {}) {
    part(".status").hidden = !words;
    write(part("[role=status]"), words);
    Object.assign(part("progress"), { hidden: share === null, value: share ?? 0 });
    part(".retry").hidden = !failed;
  }

  function onLoad(share) {
    if (share !== null) say(loadingWords(share), { share });
    else if (!targets) say("Opening the explorer…");
  }

  function show(frame) {
    picture.show(frame);
    if (!targets && part(".help")) followPointer(part(".frame"), () => targets, send);
    if (!targets && frame.targets.keys) followKeys(part(".frame"), send);
    ({ targets, edits } = frame);
    for (const field of fields) field.disabled = frame.off.includes(field.name);
    write(part(".reading"), frame.caption || (frame.problems.length ? UNDRAWN : ""));
    write(part(".problems"), [...unread, ...frame.problems].join("\n"));
    unread = [];
    say("");
    root.classList.remove("behind");
  }

  const send = inTurn(async (event, next) => {
    const sent = changes;
    // With the whole view, a new Python can take over from one that was stopped or failed.
    const classes = numbers(choosers, ({ dataset }) => dataset.points);
    const values = [facts.file, { steps: steps(), edits, classes }, event];
    root.ariaBusy = true;
    const late = setTimeout(() => root.classList.add("behind"), LATE);
    try {
      const frame = await call("explorers:act", values, { files: [facts.file], onLoad });
      show(frame);
      label(sent === changes ? frame.steps : {});
    } catch (error) {
      say(error.message, { failed: true });
      root.classList.add("behind");
    }
    clearTimeout(late);
    root.ariaBusy = false;
    next();
  });

  function change(event = { kind: "set", steps: steps() }) {
    changes++;
    label();
    send(event);
  }

  part("form").addEventListener("input", ({ target }) => target.name && change());
  part("form").addEventListener("submit", (event) => event.preventDefault());
  part(".retry").addEventListener("click", () => change());
  part(".reset").addEventListener("click", () => {
    HTMLFormElement.prototype.reset.call(part("form")); // a control's name could hide the method
    change({ kind: "reset" });
  });
  for (const button of root.querySelectorAll(".clear")) {
    button.addEventListener("click", () => change({ kind: "clear", name: button.value }));
  }
  part(".enlarge").addEventListener("click", ({ target }) => {
    target.ariaPressed = root.classList.toggle("large");
  });
  part(".link").addEventListener("click", async (event) => {
    event.preventDefault();
    history.replaceState(null, "", event.target.href);
    const copied = await navigator.clipboard?.writeText(location.href).then(
      () => true,
      () => false,
    );
    part(".link").textContent = copied ? "Link copied" : "Link in the address bar";
  });
  root.querySelectorAll("[type=range]").forEach(ignoreScrolling);
  label(linked.steps);

  // Python is large, so it waits until an explorer is near, or on a metered line until one is used.
  const near = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      near.disconnect();
      change();
    },
    { rootMargin: "100% 0px" },
  );
  if (!navigator.connection?.saveData || location.hash === `#${root.id}`) near.observe(root);
  else part(".frame").addEventListener("click", () => change(), { once: true });
}
