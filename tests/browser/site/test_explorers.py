"""The baked explorers, under a mouse, a finger and a slow network."""

import json

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

from tools import lessons
from tools.site.visit import PHONE, wait

START, SIGMA = "00_start_here.html", ".explorer input[aria-label='σ']"
READOUT = f"{SIGMA} + output"


@pytest.fixture(scope="module")
def caption_at():
    """The caption that the lesson's live explorer gives for a σ."""
    twin = next(iter(lessons.run(lessons.find("00")[0]).values()))
    return lambda sigma: twin.move(sigma=float(sigma)).caption


def settle(tab):
    wait(lambda: not tab.all(".explorer[aria-busy=true]"))


def drag(tab, slider, *shares):
    """Drag from the middle, by shares of the width. Return the numbers shown on the way."""
    tab.run(
        """window.seen = [];
        document.oninput = ({ target }) => seen.push(+target.nextElementSibling.value)"""
    )
    hand, width = ActionChains(tab.driver, duration=50), slider.size["width"]
    hand.click_and_hold(slider)
    for share in shares:
        hand.move_to_element_with_offset(slider, share * width, 0)
    hand.release().perform()
    return tab.run("return seen")


def test_under_latency_the_handle_follows_the_hand_and_the_picture_catches_up(tab, caption_at):
    tab.open(START)
    slider = tab.find(SIGMA)
    first, caption = tab.each(".explorer img", "src")[0], tab.each(".reading")[0]
    wait(lambda: tab.each(".explorer img", "naturalWidth")[0])
    tab.server.latency, tab.server.held = 0.1, ".webp"
    seen = drag(tab, slider, 0.1, 0.3, 0.49)
    assert len(seen) >= 3 and seen == sorted(set(seen))
    assert slider.get_property("value") == slider.get_property("max")

    # No picture has come, so the old one keeps its own caption and is marked as behind.
    wait(tab.all(".lag")[0].is_displayed)
    assert (tab.each(".explorer img", "src")[0], tab.each(".reading")[0]) == (first, caption)
    tab.server.held = None
    settle(tab)
    assert tab.each(".reading")[0] == caption_at(seen[-1]) != caption
    assert tab.each(".explorer img", "src")[0] != first

    seen = drag(tab, slider, -0.1, -0.3, -0.49)
    settle(tab)
    assert tab.each(".reading")[0] == caption_at(seen[-1])
    assert not tab.all(".lag")[0].is_displayed()


def test_a_picture_that_fails_says_so_and_is_tried_again(tab, caption_at):
    tab.open(START)
    slider = tab.find(SIGMA)
    tab.server.refused = ".webp"
    slider.send_keys(Keys.END)
    tab.wait_for(".lag", "could not be loaded")
    tab.server.refused = None
    slider.send_keys(Keys.LEFT, Keys.END)
    settle(tab)
    assert tab.each(".reading")[0] == caption_at(tab.each(READOUT)[0])


def test_the_wheel_scrolls_the_page_and_leaves_a_focused_slider(tab):
    tab.open(START)
    slider = tab.find(SIGMA)
    slider.click()
    value, top = slider.get_property("value"), tab.run("return scrollY")
    ActionChains(tab.driver).scroll_from_origin(ScrollOrigin.from_element(slider), 0, 120).perform()
    wait(lambda: tab.run("return scrollY") > top)
    assert slider.get_property("value") == value


@pytest.mark.parametrize(
    "dx, dy, moves",
    [(12, 0, True), (0, 0, True), (1, -30, False), (-1, 30, False)],
    ids=["sideways", "tap", "up", "down"],
)
def test_a_finger_moves_a_slider_unless_it_scrolls(tab, dx, dy, moves):
    tab.open(START, PHONE)
    slider = tab.find(SIGMA)
    slider.send_keys(Keys.HOME)  # so that the finger lands on the track, far from the handle
    before = tab.each(READOUT) + tab.each(SIGMA, "value")
    tab.run("document.addEventListener('touchend', () => (window.lifted = true))")
    actions = ActionBuilder(tab.driver, mouse=PointerInput("touch", "finger"), duration=30)
    actions.pointer_action.move_to(slider).pointer_down()
    for _ in range(5):
        actions.pointer_action.move_by(dx, dy)
    actions.pointer_action.pointer_up()
    actions.perform()
    wait(lambda: tab.run("return window.lifted"))
    after = tab.each(READOUT) + tab.each(SIGMA, "value")
    assert [old != new for old, new in zip(before, after, strict=True)] == [moves, moves]


def test_every_enabled_control_shows_its_own_frame_and_reset_goes_back(tab, site):
    pages = [p for p in sorted(site.glob("[0-9]*.html")) if b"data-baked" in p.read_bytes()]
    assert len(pages) >= 2
    for page in pages:
        tab.open(page.name)
        cells = lessons.read(lessons.find(page.stem)[0]).cells
        count = sum("explore(" in cell.source for cell in cells if cell.cell_type == "code")
        assert len(tab.all(".explorer")) == count
        for explorer in tab.all(".explorer"):
            picture = explorer.find_element("css selector", "img")
            first = picture.get_property("src")
            for field in explorer.find_elements("css selector", "[data-index]:enabled"):
                last = tab.run(
                    "const f = arguments[0]; return f.value == (f.max ?? f.length - 1)", field
                )
                field.send_keys(Keys.HOME if last else Keys.END)
                settle(tab)
                assert picture.get_property("src") != first, (page.name, field.accessible_name)
                explorer.find_element("css selector", "button").send_keys(Keys.ENTER)
                settle(tab)
                assert picture.get_property("src") == first
            frames = json.loads(explorer.get_attribute("data-baked"))["frames"]
            assert all((site / "frames" / page.name[:2] / f["file"]).is_file() for f in frames)
