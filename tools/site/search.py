"""Index the built site with Pagefind: each section on its own, with its formulas in plain text."""

import re
import tempfile
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from pylatexenc.latex2text import LatexNodes2Text

from tools.site.vendor import MODULES, run

UNREAD = (
    ".headerlink, .cell, .exercise, .question details, .question .why, .aside, .toctree-wrapper, "
    "pre, noscript, thead"
)
_LATEX = LatexNodes2Text()
_UNKNOWN_TO_IT = {  # pylatexenc would drop these
    r"\^\\top": "ᵀ", r"\\[lr]Vert": "‖", r"\\[lr]vert": "|", r"\\ne\b": "≠", r"\\le\b": "≤",
    r"\\ge\b": "≥", r"\\[td]frac": r"\\frac", r"\\binom\{(.*?)\}\{(.*?)\}": r"(\1 choose \2)",
}  # fmt: skip


def _plain(tex: str) -> str:
    for pattern, sign in _UNKNOWN_TO_IT.items():
        tex = re.sub(pattern, sign, tex)
    return _LATEX.latex_to_text(tex)


def _words(element: Any) -> str:
    return " ".join(element.get_text().split())


def _records(page: Path, link: str) -> Iterator[str]:
    """Yield a small page for each section. A lesson defines a term where it sets it in bold."""
    article: Any = BeautifulSoup(page.read_bytes(), "html.parser").article
    for element in article.select(UNREAD):
        element.extract()
    for formula in article.select("span.math"):
        formula.replace_with(_plain(formula.get_text()[2:-2]))
    for formula in article.select("div.math"):
        formula.replace_with(" … ")
    for cell in article.select("td:not(:last-child)"):
        cell.append(" · " * bool(_words(cell)))
    title = _words(article.h1) if article.h1 else page.stem
    for section in reversed(article.select("section[id]")):  # inner ones leave the outer
        heading = _words(section.extract().find(re.compile(r"h\d")).extract())
        bold = section.select("strong") if link[:2].isdigit() else []
        terms = {_words(term).lower().removesuffix("s") for term in bold}
        yield (
            f'<html lang="en"><meta charset="utf-8">'
            f'<meta data-pagefind-meta="link[content]" content="{escape(link)}#{section["id"]}">'
            f'<meta data-pagefind-meta="page[content]" content="{escape(title)}">'
            + "".join(
                f'<meta data-pagefind-filter="defines[content]" content="{escape(term)}">'
                for term in sorted(terms)
            )
            + f"<body><h1>{escape(heading)}</h1><p>{escape(_words(section))}</p></body></html>"
        )


def index(site: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for page in sorted(set(site.rglob("*.html")) - {site / "search.html"}):
            link = page.relative_to(site).as_posix()
            for number, record in enumerate(_records(page, link)):
                Path(folder, f"{link.replace('/', '-')}-{number}.html").write_text(record, "utf-8")
        program = MODULES / "pagefind/lib/runner/bin.cjs"
        run("node", program, "--site", folder, "--output-path", site / "pagefind")
    (site / "searchindex.js").unlink()  # Sphinx's own
