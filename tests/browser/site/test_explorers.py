"""The live explorers, under a mouse, a finger, the keys and a slow network."""

import io
import json
from urllib.parse import parse_qs, urlsplit

import matplotlib
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

from tools import lessons
from tools.site import compare
from tools.site.visit import PHONE, wait

HOME, SIGMA = "index.html", ".explorer input[aria-label='σ']"
READOUT = f"{SIGMA} + .value"


@pytest.fixture(scope="module")
def playground():
    with matplotlib.rc_context(compare.STYLE):
        return next(iter(lessons.run(lessons.find("06")[0]).values()))


@pytest.fixture
def twin(playground):
    """The home page's explorer, as the notebook runs it."""
    playground.reset()
    return playground


def settle(tab):
    wait(lambda: tab.all("canvas:not([hidden])") and not tab.all(".explorer[aria-busy=true]"))
    tab.run("return new Promise(requestAnimationFrame)")


def shows(tab, twin):
    """Wait for the twin's caption."""
    tab.wait_for(".reading", twin.frame.caption)
    settle(tab)
    assert tab.each(".reading")[0] == twin.frame.caption


def offset(frame, at):
    """Return a place, given in fractions of the picture, in pixels from its middle."""
    return round((at[0] - 0.5) * frame.rect["width"]), round((0.5 - at[1]) * frame.rect["height"])


def edits(tab):
    return parse_qs(urlsplit(tab.each(".explorer .link", "href")[0]).query).get("points")


def swipe(tab, element, start, step):
    tab.run("window.lifted = false; addEventListener('touchend', () => (window.lifted = true))")
    actions = ActionBuilder(tab.driver, mouse=PointerInput("touch", "finger"), duration=30)
    actions.pointer_action.move_to(element, *start).pointer_down()
    for _ in range(5):
        actions.pointer_action.move_by(*step)
    actions.pointer_action.pointer_up()
    actions.perform()
    wait(lambda: tab.run("return window.lifted"))


def test_on_a_slow_line_the_still_shows_and_controls_moved_meanwhile_take_effect(tab, twin):
    tab.server.latency, tab.server.held = 0.1, "libraries.zip"
    tab.open(HOME)
    wait(lambda: tab.each(".explorer img", "naturalWidth")[0])
    assert tab.each(".reading")[0] == twin.frame.caption
    tab.wait_for(".explorer [role=status]", "Loading Python")
    wait(lambda: 0 < tab.each(".explorer progress", "value")[0] < 1)
    tab.find(SIGMA).send_keys(Keys.HOME, Keys.RIGHT)
    tab.find("select[name=data]").send_keys(Keys.END)
    assert tab.each(READOUT) == ["0.013"]
    tab.server.held = None
    twin.move(sigma=0.013, data="Sine with an outlier")
    shows(tab, twin)
    assert tab.each(READOUT) == ["0.013"] and not tab.find(".status").is_displayed()


@pytest.mark.parametrize("file", ["worker.js", "pyodide.asm.wasm", ".explorer"])
def test_a_failed_load_says_so_and_can_be_tried_again(tab, twin, file):
    tab.server.refused = file
    tab.open(HOME)
    tab.wait_for(".explorer [role=status]", "Python could not run")
    tab.find(SIGMA).send_keys(Keys.END)
    wait(lambda: not tab.all("[aria-busy=true]"))
    tab.server.refused = None
    tab.find(".retry").click()
    twin.move(sigma=3.2)
    shows(tab, twin)
    tab.driver.errors[:] = [e for e in tab.driver.errors if file not in e]  # Firefox logs a refusal


def test_the_mouse_and_the_keys_edit_points_and_a_link_carries_the_view(tab, twin):
    tab.open(HOME)
    settle(tab)
    frame, mark = tab.find(".frame"), twin.hand.targets["marks"][0]
    hand = ActionChains(tab.driver, duration=50)
    hand.move_to_element_with_offset(frame, *offset(frame, (0.5, 0.7))).click().perform()
    tab.wait_for(".reading", "N = 41")
    hand.move_to_element_with_offset(frame, *offset(frame, mark)).double_click().perform()
    tab.wait_for(".reading", "N = 40")
    hand.move_to_element_with_offset(frame, *offset(frame, (0.5, 0.7))).click_and_hold()
    hand.move_to_element_with_offset(frame, *offset(frame, (0.2, 0.3))).release().perform()
    settle(tab)
    # A pixel is about 0.005 across and 0.02 up.
    to_data = twin.stage.figure.transFigure + twin.stage.panels[0].transData.inverted()
    _, deleted, (_, x, y) = json.loads(edits(tab)[0])
    assert deleted == [0] and [x, y] == pytest.approx(to_data.transform((0.2, 0.3)), abs=0.03)

    tab.find(".reset").click()
    shows(tab, twin)
    assert edits(tab) is None
    tab.find(".frame").send_keys(Keys.SPACE, Keys.DELETE, Keys.SPACE, Keys.UP, Keys.ENTER)
    for event in "choose", "delete", "choose", "nudge", "add":
        twin.hand.act({"kind": event, "by": [0, 0.02] if event == "nudge" else 1})
    tab.find("select[name=kernel]").send_keys(Keys.DOWN)
    twin.move(kernel="Polynomial")
    shows(tab, twin)
    assert tab.each("input[name=sigma], input[name=degree]", "disabled") == [True, False]

    tab.find(".explorer .link").click()
    link = tab.driver.current_url
    tab.driver.get("about:blank")
    tab.driver.get(link)
    shows(tab, twin)
    tab.find(".clear").click()
    tab.wait_for(".reading", "There are no points")


def test_a_bad_link_is_named_as_text_and_the_rest_of_it_applies(tab, twin):
    tab.open(HOME)
    anchor = tab.each(".explorer", "id")[0]
    tab.open(f"{HOME}?lam=1e2&sigma=<b>7</b>&points=[0,[1,2]]&utm_source=mail#{anchor}")
    twin.move(lam=100)
    shows(tab, twin)
    problems = tab.each(".problems")[0].splitlines()
    assert len(problems) == 2 and "“<b>7</b>”" in problems[0] and "points could not" in problems[1]


def test_an_error_in_draw_is_a_sentence_and_reset_recovers(tab, twin):
    """A learner's code shares the page's Python, so it can break what a drawing calls."""
    tab.open("06_kernel_ridge.html")
    tab.find(".explorer")
    settle(tab)
    breaking = "import kernellab as kl; kl.Linear.formula = lambda *a, **k: 1 / 0"
    tab.run("arguments[0].value = arguments[1]", tab.find(".exercise textarea"), breaking)
    tab.find(".exercise .check").click()
    tab.wait_for(".exercise .feedback", "Nothing was checked")
    tab.find("select[name=kernel]").send_keys(Keys.END)
    assert tab.wait_for(".problems", "Error") == "ZeroDivisionError: division by zero"
    assert tab.each(".reading")[0].startswith("The picture could not be drawn.")
    tab.find(".reset").click()
    shows(tab, twin)
    assert tab.each(".problems")[0] == ""


def test_the_canvas_has_the_screens_pixels_and_matplotlibs_picture(tab, twin):
    tab.open(HOME)
    settle(tab)
    # Chromium tells a page of an imitated density only when the window changes too.
    viewport = {"viewport": {"width": 1300, "height": 800}, "device_pixel_ratio": 3}
    tab.driver.browsing_context.set_viewport(context=tab.driver.current_window_handle, **viewport)
    canvas = tab.find("canvas")
    wait(lambda: abs(canvas.get_property("width") - 3 * canvas.rect["width"]) < 2)
    data = tab.run(
        "return [...atob(arguments[0].toDataURL().split(',')[1])].map(c => c.charCodeAt())", canvas
    )
    tab.driver.browsing_context.set_viewport(
        context=tab.driver.current_window_handle, **viewport | {"device_pixel_ratio": 1}
    )
    want = twin.frame.picture
    got = Image.open(io.BytesIO(bytes(data))).convert("RGB").resize(want.size, Image.Resampling.BOX)
    assert compare.noticed(want, got) <= compare.MOST_NOTICED
    cell = next(c for c in lessons.read(lessons.find("06")[0]).cells if "explore(" in c.source)
    assert canvas.accessible_name == cell.metadata.kernellab.alt


def test_a_finger_adds_and_drags_points_and_scrolls_past_them(tab, twin):
    tab.open(HOME, PHONE)
    frame = tab.find(".frame")
    settle(tab)
    empty, mark = offset(frame, (0.5, 0.75)), offset(frame, twin.hand.targets["marks"][0])
    top = tab.run("return scrollY")
    swipe(tab, frame, mark, (2, -6))
    wait(lambda: edits(tab))
    assert tab.run("return scrollY") == top and "N = 40" in tab.each(".reading")[0]
    swipe(tab, frame, empty, (0, 0))
    tab.wait_for(".reading", "N = 41")
    tab.find(".reset").click()
    shows(tab, twin)
    frame, top = tab.find(".frame"), tab.run("return scrollY")
    swipe(tab, frame, empty, (0, -20))
    settle(tab)
    assert edits(tab) is None
    if tab.driver.name != "firefox":  # whose WebDriver never scrolls by touch
        wait(lambda: tab.run("return scrollY") > top)
    tab.find(".enlarge").click()
    wait(lambda: frame.rect["width"] > 1.5 * PHONE[0])
    assert tab.run("return document.documentElement.scrollWidth") <= PHONE[0]


def test_the_wheel_scrolls_the_page_and_leaves_a_focused_slider(tab):
    tab.server.held = "worker.js"
    tab.open(HOME)
    slider = tab.find(SIGMA)
    slider.click()
    value, top = slider.get_property("value"), tab.run("return scrollY")
    ActionChains(tab.driver).scroll_from_origin(ScrollOrigin.from_element(slider), 0, 120).perform()
    wait(lambda: tab.run("return scrollY") > top)
    assert slider.get_property("value") == value


@pytest.mark.parametrize(
    "step, moves",
    [((12, 0), True), ((0, 0), True), ((1, -30), False), ((-1, 30), False)],
    ids=["sideways", "tap", "up", "down"],
)
def test_a_finger_moves_a_slider_unless_it_scrolls(tab, step, moves):
    tab.server.held = "worker.js"
    tab.open(HOME, PHONE)
    slider = tab.find(SIGMA)
    slider.send_keys(Keys.HOME)  # so that the finger lands on the track, far from the handle
    before = tab.each(READOUT) + tab.each(SIGMA, "value")
    swipe(tab, slider, (0, 0), step)
    after = tab.each(READOUT) + tab.each(SIGMA, "value")
    assert [old != new for old, new in zip(before, after, strict=True)] == [moves, moves]


def test_every_lesson_has_all_its_explorers(site):
    for path in lessons.find():
        cells = [cell for cell in lessons.read(path).cells if cell.cell_type == "code"]
        page = (site / f"{path.stem}.html").read_text("utf-8")
        assert page.count("<canvas") == sum("explore(" in cell.source for cell in cells)


def test_one_python_serves_all_the_explorers_of_a_page(tab):
    """Lesson 02 has contours, and a 3-D panel that a drag turns."""
    tab.open("02_linear_stretch.html")
    for n in range(2):
        tab.run("arguments[0].scrollIntoView({behavior: 'instant'})", tab.all(".explorer")[n])
        wait(tab.all("canvas")[n].is_displayed)
    settle(tab)
    frame = tab.all(".frame")[1]
    hand = ActionChains(tab.driver, duration=50)
    hand.move_to_element_with_offset(frame, *offset(frame, (0.27, 0.5))).click_and_hold()
    hand.move_by_offset(120, 0).release().perform()
    wait(lambda: int(tab.each("input[name=turn] + .value")[0]) < -90)
    assert sum("pyodide.asm.wasm" in path for path, _ in tab.server.log) == 1
