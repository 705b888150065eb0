"""List, by lesson, the displayed formulas of a built site that are wider than a 390 px phone."""

import argparse
from pathlib import Path
from typing import Any

from tools.site import visit

_WIDE = """return [...window.MathJax?.startup?.document.math ?? []].flatMap(formula => {
    const box = formula.display && formula.typesetRoot.closest(".math-wrapper");
    const over = box && box.scrollWidth - box.clientWidth;
    return over > 1 ? [[over, formula.math]] : [];
})"""


def too_wide(driver: Any) -> list[tuple[int, str]]:
    """Return the TeX of each formula that scrolls on the open page, after its excess in pixels."""
    visit.typeset(driver)
    return [(over, " ".join(tex.split())) for over, tex in driver.execute_script(_WIDE)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", metavar="SITE", type=Path, help="a folder made by build_site.py")
    parser.add_argument("lessons", metavar="NN", nargs="*", help="these lessons only")
    args = parser.parse_args()
    pages = sorted(args.site.glob("[0-9][0-9]_*.html"))
    pages = [page for page in pages if page.name.startswith(tuple(args.lessons) or "")]
    if not pages:
        parser.error(f"{args.site} has no such lesson's page")
    count = 0
    with visit.serve(args.site) as server, visit.launch("chromium") as driver:
        visit.resize(driver, visit.PHONE)
        for page in pages:
            driver.get(server.url + page.name)
            for over, tex in too_wide(driver):
                print(f"{page.stem}: {over} px over: {tex}", flush=True)
                count += 1
    print(f"{count} too wide, in {len(pages)} lessons")
    raise SystemExit(count > 0)


if __name__ == "__main__":
    main()
