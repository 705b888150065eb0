// The search page. Pagefind finds sections, and those that define the words come first.

import * as pagefind from "../pagefind/pagefind.js";
import { ROOT } from "./store.js";

const AT_ONCE = 10;
const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
const part = (name) => document.getElementById(`search-${name}`);

const fold = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
const split = (text) =>
  fold(text)
    .replace(/['’]s\b/g, "")
    .match(/[\p{L}\p{N}_]+/gu) ?? [];
const british = (word) => word.replace(/(?<=...[iy])z/, "s");

// What the inflections of a word share: "overfits" and "overfitting" give "overfit".
const stem = (word) =>
  british(word)
    .replace(/(?<=...)((?<=is)ations?|ings?|i?e[sd]|[esy])$/, "")
    .replace(/(.)\1$/, "$1");

// Returns the word if one of the site's starts with it, or else the site's own inflection of it.
function spell(word, words) {
  for (const form of [british(word), word]) {
    if (words.some((known) => known.startsWith(form))) return form;
  }
  const wanted = stem(word);
  return words.find((known) => stem(known) === wanted);
}

// Returns the terms that are the query, and then those that contain it.
function closest(terms) {
  const stems = (text, gap) => gap + split(text).map(stem).join(gap) + gap;
  return [
    terms.filter((term) => stems(term, "") === stems(query, "")),
    terms.filter((term) => stems(term, " ").includes(stems(query, " "))),
  ].filter((some) => some.length);
}

async function find() {
  const [words, { defines }] = await Promise.all([
    fetch(new URL("pagefind/words.json", ROOT)).then(async (reply) =>
      (await reply.json()).map(fold),
    ),
    pagefind.filters(),
  ]);
  // Given a word that it lacks, Pagefind would settle for the first few letters.
  const asked = query
    .split(/\s+/)
    .map(split)
    .filter((parts) => parts.length)
    .flatMap((parts) => spell(parts.join(""), words) ?? parts.map((word) => spell(word, words)));
  if (asked.length === 0 || asked.includes(undefined)) return [];
  const text = /^".*"$/.test(query) ? `"${asked.join(" ")}"` : asked.join(" ");

  const found = new Map();
  const first = closest(Object.keys(defines)).map((any) => ({ defines: { any } }));
  for (const filters of [...first, {}]) {
    const { results } = await pagefind.search(text, { filters });
    for (const result of results) found.set(result.id, result);
  }
  return [...found.values()];
}

function entry({ meta, excerpt }) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const item = make("li");
  item.append(
    make("a", { href: new URL(meta.link, ROOT), textContent: meta.title }),
    make("small", { textContent: meta.page }),
    make("p", { innerHTML: excerpt }), // escaped by Pagefind, which adds <mark>
  );
  return item;
}

async function showMore(results) {
  const next = await Promise.all(results.splice(0, AT_ONCE).map((result) => result.data()));
  part("results").append(...next.map(entry));
  part("more").hidden = results.length === 0;
}

document.forms.search.q.value = query;
if (query) {
  part("status").textContent = "Searching…";
  const results = await find();
  const count = results.length;
  await showMore(results);
  part("status").textContent = `${count} ${count === 1 ? "section" : "sections"} for “${query}”`;
  part("more").addEventListener("click", () => showMore(results));
}
