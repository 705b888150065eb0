// The search page. Pagefind finds sections, and those that define the words come first.

import * as pagefind from "../pagefind/pagefind.js";
import { ROOT } from "./store.js";

const AT_ONCE = 10;
const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
const part = (name) => document.getElementById(`search-${name}`);

async function find() {
  const term = query.toLowerCase().replace(/\s+/g, " ").replace(/s$/, ""); // as in tools/site/search.py
  const found = new Map();
  for (const filters of [{ defines: term }, {}]) {
    const { results } = await pagefind.search(query, { filters });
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
