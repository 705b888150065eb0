// Brings a page to life. Without JavaScript it can still be read.

import { activateExercise } from "./exercise.js";
import { activateExplorer } from "./explorer.js";
import { cueOverflow } from "./overflow.js";
import { showProgress } from "./progress.js";
import { holdPunctuation } from "./punctuation.js";
import { activateQuestion } from "./question.js";
import { allowZoom } from "./zoom.js";

const all = (selector) => document.querySelectorAll(selector);

all(".explorer").forEach(activateExplorer);
all(".exercise:has(textarea)").forEach(activateExercise);
all(".question").forEach(activateQuestion);
all("article img:not(a img, .explorer img)").forEach(allowZoom);
all("article :is(div, pre, textarea)").forEach(cueOverflow);
all("article span.math").forEach(holdPunctuation);
showProgress();

// Only the browser knows the address at which the site is published.
const wheel = document.querySelector("a#wheel");
for (const command of all(".from-site pre")) {
  command.textContent = command.textContent.replace(wheel.textContent, `"${wheel.href}"`);
}
