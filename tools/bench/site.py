"""How quickly a built website answers, in Chromium: its start, each explorer's steps, and drags.

Needs the `benchmark` and `dev` extras. Run it on a quiet machine.
"""

import argparse
import statistics
from pathlib import Path

from playwright.sync_api import Locator, Page

from tools.lessons import browser
from tools.site import visit

# Each painting starts with one fillRect. The timer runs once the browser has rendered that frame.
WATCH = """{ const plain = CanvasRenderingContext2D.prototype.fillRect;
    Object.assign(window, { painted: 0, longest: 0 });
    CanvasRenderingContext2D.prototype.fillRect = function (...box) {
        painted++;
        window.firstPaint ??= performance.now();
        setTimeout(window.onPainted);
        plain.apply(this, box);
    };
    new PerformanceObserver(list => {
        if (painted) longest = Math.max(longest, ...list.getEntries().map(task => task.duration));
    }).observe({ type: "longtask" }); }"""

# Steps through each control's whole range, in up to 12 steps, and puts it back.
STEPS = """async root => { const times = [];
    for (const field of root.querySelectorAll(".controls [name]")) {
        const [start, last] = [field.value, +(field.max ?? field.length - 1)];
        const spread = Array.from({ length: 12 }, (_, n) => Math.round((n * last) / 11));
        for (const step of field.disabled ? [] : [...new Set(spread), start]) {
            await new Promise(done => setTimeout(done, 20 + 17 * Math.random()));
            const began = performance.now();
            field.value = step;
            field.dispatchEvent(new Event("input", { bubbles: true }));
            await new Promise(done => (window.onPainted = done));
            times.push(performance.now() - began);
        }
    }
    return times; }"""

# One move for each of the screen's frames, as a mouse gives. Playwright's own would cost a core.
CIRCLE = """async (frame, [x, y]) => { const [before, start] = [painted, performance.now()];
    let took;
    while ((took = (performance.now() - start) / 1e3) < 3) {
        const [clientX, clientY] = [x + 25 * Math.cos(6 * took), y + 25 * Math.sin(6 * took)];
        frame.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
        await new Promise(requestAnimationFrame);
    }
    return (painted - before) / took; }"""


def wake(explorer: Locator) -> None:
    explorer.scroll_into_view_if_needed()
    explorer.locator("canvas").wait_for(timeout=120_000)
    explorer.page.wait_for_function("!document.querySelector('.explorer[aria-busy=true]')")


def drag_rate(frame: Locator) -> float:
    """Return the frames painted each second while the mouse carries a point round a circle."""
    page, ring = frame.page, frame.locator(".ring")
    frame.press("Space")  # the ring of the keys shows where a point is
    ring.wait_for()
    box = ring.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    rate = frame.evaluate(CIRCLE, [x, y])
    page.mouse.up()
    return rate


def start_up(page: Page, address: str) -> float:
    """Return the seconds from asking for a page until its first explorer is painted."""
    page.goto(address)
    wake(page.locator(".explorer").first)
    return page.evaluate("firstPaint") / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", metavar="SITE", type=Path, help="a folder made by build_site.py")
    parser.add_argument("lessons", metavar="NN", nargs="*", help="these lessons only")
    parser.add_argument("--density", type=float, default=1, help="of the screen's pixels")
    args = parser.parse_args()
    names = sorted(path.name for path in args.site.glob("[0-9][0-9]_*.html"))
    medians, slowest, starts, longest = [], [], [], []
    with visit.serve(args.site) as server, browser.chromium() as chromium:
        page = chromium.new_page(
            viewport={"width": 1400, "height": 900}, device_scale_factor=args.density
        )
        page.add_init_script(WATCH)
        first, again = (start_up(page, server.url + "index.html") for _ in range(2))
        print(f"The home page answers after {first:.1f} s, and with Python cached {again:.1f} s")
        for name in (name for name in names if name.startswith(tuple(args.lessons) or "")):
            starts.append(start_up(page, server.url + name))
            for explorer in page.locator(".explorer").all():
                wake(explorer)
                visit.wait(lambda: page.evaluate("MathJax.startup.promise.then(() => longest = 1)"))
                times = explorer.evaluate(STEPS)
                medians.append(statistics.median(times))
                slowest.append(max(times))
                frame = explorer.locator(".frame[role=application]")
                drag = f"; a drag, {drag_rate(frame):.0f} frames a second" if frame.count() else ""
                longest.append(page.evaluate("longest"))
                steps = f"a step takes {medians[-1]:.0f} ms, and at most {slowest[-1]:.0f}"
                print(f"{name[:2]} #{explorer.get_attribute('id')}: {steps}{drag}", flush=True)
    print(
        f"Of {len(medians)} explorers, the median step takes {statistics.median(medians):.0f} ms, "
        f"and the slowest {max(slowest):.0f}. The page's longest pause is {max(longest):.0f} ms.\n"
        f"A lesson answers after {statistics.median(starts):.1f} s, and at most {max(starts):.1f}."
    )


if __name__ == "__main__":
    main()
