"""Index the built site with Pagefind: each section on its own, with its formulas in plain text."""

import json
import re
import tempfile
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.latexwalker import get_default_latex_context_db
from pylatexenc.macrospec import MacroSpec

from tools.site.vendor import MODULES, run

UNREAD = (
    ".headerlink, .cell, .exercise, .question details, .question .why, .aside, .toctree-wrapper, "
    "pre, noscript, thead"
)
SUMMARIES = {"in-this-lesson", "takeaways"}  # they repeat terms that other sections define
_SIGNS = {"lVert": "‖", "rVert": "‖", "|": "‖", "lvert": "|", "rvert": "|"}
_SIGNS |= {"ne": "≠", "le": "≤", "ge": "≥", "lt": "<", "gt": ">"}
_LAYOUT = r"[bB]igg?[lr]?|left|right|(text|display)style|operatorname|boldsymbol|!"
_PAIRS = dict.fromkeys(["frac", "tfrac", "dfrac"], "{}/{}") | {"binom": "({} choose {})"}
_GRAMMAR = get_default_latex_context_db()
_GRAMMAR.add_context_category("pairs", [MacroSpec(name, "{{") for name in _PAIRS], prepend=True)


class _Plain(LatexNodes2Text):  # type: ignore[misc]
    """Writes TeX as text. Its parent would drop unknown macros, and the grouping of braces."""

    def macro_node_to_text(self, node: Any) -> str:
        name, parts = node.macroname, node.nodeargd.argnlist if node.nodeargd else []
        texts = [self.nodelist_to_text([part]) for part in parts if part]
        if re.fullmatch(_LAYOUT, name):
            return "".join(texts)
        if name in _PAIRS and len(texts) == 2:
            return _PAIRS[name].format(*texts)
        known = super().macro_node_to_text(node)
        text: str = _SIGNS.get(name, known or " ".join(texts) or f" {name} ")
        return text + node.macro_post_space * (not parts)

    def group_node_to_text(self, node: Any) -> str:
        text: str = self.nodelist_to_text(node.nodelist).strip()
        return text if re.fullmatch(r"[A-Za-z]*|\d+|.", text) else f"({text})"


def plain(tex: str) -> str:
    """Return a formula as a line of text. A macro that has no sign is given by its name."""
    text = _Plain(strict_latex_spaces=True).latex_to_text(tex, latex_context=_GRAMMAR)
    return " ".join(text.replace("^⊤", "ᵀ").replace("”", "''").split())


def _words(element: Any) -> str:
    return " ".join(element.get_text().split())


def _terms(section: Any) -> Iterator[str]:
    """Yield what a section sets in bold, other than sentences, and any abbreviation after it."""
    for bold in section.select("strong"):
        term = _words(bold)
        if len(term.split()) <= 5 and not term.endswith((".", ":", "?")):
            yield term
            yield from re.findall(r"^(?: \(|, or )([A-Z]{2,})\b", str(bold.next_sibling))


def _records(page: Path, link: str) -> Iterator[tuple[str, str]]:
    """Yield the text of each section, and a small page of it for Pagefind."""
    article: Any = BeautifulSoup(page.read_bytes(), "html.parser").article
    for element in article.select(UNREAD):
        element.extract()
    for formula in article.select("span.math"):
        formula.replace_with(plain(formula.get_text()[2:-2]))
    for formula in article.select("div.math"):
        formula.replace_with(" … ")
    for cell in article.select("td:not(:last-child)"):
        cell.append(" · " * bool(_words(cell)))
    title = _words(article.h1) if article.h1 else page.stem
    for section in reversed(article.select("section[id]")):  # inner ones leave the outer
        heading = _words(section.extract().find(re.compile(r"h\d")).extract())
        repeats = section["id"] in SUMMARIES
        terms = set(_terms(section)) if link[:2].isdigit() and not repeats else set()
        record = (
            f'<html lang="en"><meta charset="utf-8">'
            f'<meta data-pagefind-meta="link[content]" content="{escape(link)}#{section["id"]}">'
            f'<meta data-pagefind-meta="page[content]" content="{escape(title)}">'
            + "".join(
                f'<meta data-pagefind-filter="defines[content]" content="{escape(term)}">'
                for term in sorted(terms)
            )
            + f'<body><h1>{escape(heading)}</h1><p data-pagefind-weight="{0.2 if repeats else 1}">'
            + f"{escape(_words(section))}</p></body></html>"
        )
        yield f"{heading} {_words(section)}", record


def _vocabulary(text: str) -> set[str]:
    """Return the words as Pagefind finds them: a compound whole, and also by its parts."""
    whole = re.sub(r"[^\w\s]", "", text)
    parts = re.sub(r"[\W_]|(?<=[a-z])(?=[A-Z])|(?=[A-Z][a-z])", " ", text)
    return set(f"{whole} {parts}".lower().split())


def index(site: Path) -> None:
    words: set[str] = set()
    with tempfile.TemporaryDirectory() as folder:
        for page in sorted(set(site.rglob("*.html")) - {site / "search.html"}):
            link = page.relative_to(site).as_posix()
            for number, (text, record) in enumerate(_records(page, link)):
                words |= _vocabulary(text)
                Path(folder, f"{link.replace('/', '-')}-{number}.html").write_text(record, "utf-8")
        program = MODULES / "pagefind/lib/runner/bin.cjs"
        run("node", program, "--site", folder, "--output-path", site / "pagefind")
    (site / "pagefind/words.json").write_text(json.dumps(sorted(words)), "utf-8")
    for pattern in "searchindex.js", "*stemmer.js", "searchtools.js", "language_data.js":
        for unused in site.rglob(pattern):  # Sphinx's own search
            unused.unlink()
