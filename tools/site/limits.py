"""What a built site must keep to: its size, each page's first load, and no other host."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

MOST_BYTES = 60e6
MOST_FIRST_LOAD = 0.86e6


def first_load(page: Path, site: Path) -> int:
    """Return the bytes of a page, with all its pictures, styles and scripts but MathJax."""
    soup = BeautifulSoup(page.read_bytes(), "html.parser")
    files = {page, *site.glob("_static/*.js")}  # modules import each other, so all count
    for element in soup.select("[src], link[rel~=stylesheet], link[rel~=icon]"):
        url = urlsplit(str(element.get("src") or element["href"]))
        if url.netloc:
            raise SystemExit(f"{page.name} asks another host for {url.geturl()}")
        if not url.scheme:
            files.add(page.parent / unquote(url.path))
    unique = {file.resolve() for file in files}
    return sum(file.stat().st_size for file in unique if file.name != "mathjax.js")


def check(site: Path) -> str:
    """Stop the build if the site breaks a limit. Otherwise return its sizes, in words."""
    total = sum(file.stat().st_size for file in site.rglob("*") if file.is_file())
    if total > MOST_BYTES:
        largest = max(site.rglob("*"), key=lambda file: file.stat().st_size).name
        over = f"The site is {total / 1e6:.0f} MB, over {MOST_BYTES / 1e6:g}"
        raise SystemExit(f"{over}. Its largest file is {largest}.")
    load, name = max((first_load(page, site), page.name) for page in site.rglob("*.html"))
    heaviest = f"{name} first loads {load / 1e6:.2f} MB"
    if load > MOST_FIRST_LOAD:
        raise SystemExit(f"{heaviest}, over {MOST_FIRST_LOAD / 1e6:g}: lighten its pictures.")
    return f"{total / 1e6:.0f} MB in all; at the most, {heaviest}"
