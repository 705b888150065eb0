"""Exercises in the page, judged by the real Pyodide."""

import pytest
from bs4 import BeautifulSoup
from selenium.webdriver import Keys

from kernellab.course import exercise
from kernellab.course.exercises import Choice, Number, Written
from tools import lessons
from tools.site import exercises
from tools.site.visit import wait

PAGE, NUMBER, CODE = "01_quadratic_polyfit.html", "predict-by-hand", "wave-features"
BADGE = f".sidebar-tree a[href='{PAGE}'] .progress, .sidebar-tree .current-page .progress"


def enter(tab, name, answer, before=""):
    cell = f'{before}\ntask = exercise("{name}")\ntask.check({answer})'
    area = tab.find(f"#{name} textarea")
    tab.run("arguments[0].focus(); arguments[0].select()", area)
    tab.run("document.execCommand('insertText', false, arguments[0])", cell)
    return cell


def check(tab, name):
    tab.find(f"#{name} .check").click()
    wait(lambda: tab.all(f"#{name}[aria-busy=false]"))
    return tab.each(f"#{name} .feedback")[0]


def test_a_wrong_and_then_a_right_answer_are_judged_as_in_the_notebook_and_kept(tab):
    tab.open(PAGE)
    total = len(tab.all(".exercise textarea, .question"))
    assert tab.each(BADGE) == [f"0/{total}"]
    tab.server.held = "numpy.zip"
    tab.find(f"#{NUMBER} .check").click()
    wait(tab.find(f"#{NUMBER} progress").is_displayed)
    tab.server.held = None
    assert "press Check" in tab.wait_for(f"#{NUMBER} .feedback", "not attempted yet.")

    task = exercise(NUMBER)
    mistake = next(iter(task.mistakes.values()))
    enter(tab, NUMBER, mistake)
    assert check(tab, NUMBER) == task.judge(mistake).message and not tab.all(".passed")
    right = enter(tab, NUMBER, task.solve())
    assert check(tab, NUMBER) == "correct." and tab.each(BADGE) == [f"1/{total}"]

    enter(tab, CODE, "f", "def f(x):\n    return x[99]")
    assert "at line 2: return x[99]" in check(tab, CODE)
    enter(tab, CODE, "f", "def f(x)")
    assert "SyntaxError" in check(tab, CODE)
    enter(tab, CODE, "f", "import scipy")
    assert "has numpy alone" in check(tab, CODE)
    enter(
        tab,
        CODE,
        "solve",
        exercise(CODE).worked().split("```")[-2].removeprefix("python")
        + f"solve = {exercise(CODE).solve.__name__}",
    )
    assert check(tab, CODE) == "correct."

    markup = "</textarea><b id=typed>bold</b> $x$"
    typed = enter(tab, CODE, repr(markup), f"print({markup!r})")
    assert markup in check(tab, CODE) and tab.each(f"#{CODE} .printed") == [markup + "\n"]
    assert not tab.all("#typed")

    tab.open(PAGE)
    assert tab.each(f"#{NUMBER} textarea", "value") == [right]
    assert tab.each(f"#{CODE} textarea", "value") == [typed] and not tab.all("#typed")
    assert tab.each(".passed", "id") == [NUMBER]
    tab.open("index.html")
    assert tab.each(f"article a[href='{PAGE}'] .progress") == [f"1/{total}"]


def test_an_endless_loop_leaves_the_page_alive_and_can_be_stopped(tab):
    tab.open(PAGE)
    enter(tab, NUMBER, 1, "while True:\n    print('again')")
    tab.find(f"#{NUMBER} .check").click()
    tab.wait_for(f"#{NUMBER} .feedback", "Checking")
    slider = tab.find(".explorer input:enabled")
    before = tab.each(".explorer img", "src")
    slider.send_keys(Keys.END if slider.get_property("value") == "0" else Keys.HOME)
    wait(lambda: tab.each(".explorer img", "src") != before)
    tab.find(f"#{NUMBER} .stop").click()
    tab.wait_for(f"#{NUMBER} .feedback", "Stopped")
    enter(tab, NUMBER, exercise(NUMBER).solve())
    assert check(tab, NUMBER) == "correct."


def test_a_python_that_does_not_load_is_reported(tab):
    tab.open(PAGE)
    tab.server.refused = "kernellab.zip"
    assert "kernellab.zip: 503" in check(tab, NUMBER)


def test_the_editor_indents_lets_the_keyboard_out_and_starts_again(tab):
    tab.open(PAGE)
    area = tab.find(f"#{CODE} textarea")
    starter = area.get_property("value")
    area.clear()
    area.send_keys(
        "def f(x):", Keys.ENTER, "y = x", Keys.ENTER, Keys.TAB, "z", Keys.ESCAPE, Keys.TAB
    )
    assert area.get_property("value") == "def f(x):\n    y = x\n        z"
    assert tab.driver.switch_to.active_element.text == "Check"
    tab.find(f"#{CODE} .restart").click()
    tab.open(PAGE)
    assert tab.each(f"#{CODE} textarea", "value") == [starter]
    assert not tab.find(f"#{CODE} details pre").is_displayed()
    tab.find(f"#{CODE} details:last-of-type summary").click()
    assert tab.find(f"#{CODE} details:last-of-type pre").is_displayed()


@pytest.mark.parametrize("path", lessons.find(), ids=lambda path: path.stem)
def test_each_exercise_holds_its_starter_cell_or_says_that_it_needs_the_notebook(site, path):
    page = BeautifulSoup((site / f"{path.stem}.html").read_bytes(), "html.parser")
    cells = [c.source for c in lessons.read(path).cells if c.cell_type == "code"]
    cells = [cell for cell in cells if "task.check(" in cell]
    for box, cell in zip(page.select(".exercise, .question"), cells, strict=True):
        assert f'exercise("{box["id"]}")' in cell and len(page.find_all(id=box["id"])) == 1
        if isinstance(task := exercise(box["id"]), Choice | Written):
            parts = task.options if isinstance(task, Choice) else task.points
            assert len(box.select("input")) == len(parts) and "$" not in box.get_text()
        elif box.textarea:
            assert box.textarea.get_text() == "\n" + cell
        else:
            assert "needs the notebook" in box.get_text()
            assert not isinstance(exercise(box["id"]), Number)


def test_the_trial_finds_by_running_what_a_page_cannot_do(site, tmp_path):
    cells = {
        name: f'{before}\ntask = exercise("{name}")\ntask.check(...)'
        for name, before in {
            NUMBER: "",
            "rank-by-hand": "X_of_the_lesson",
            "lucky-split": "",
        }.items()
    }
    faults = exercises.try_all(cells, site / "python", tmp_path)
    assert faults[NUMBER] is None and "NameError" in faults["rank-by-hand"]["why"]
    assert faults["lucky-split"]["library"] == "sklearn"
    with pytest.raises(SystemExit, match="Every Number.*rank-by-hand"):
        exercises.require_enough(faults)
    del faults["rank-by-hand"]
    with pytest.raises(SystemExit, match="two thirds"):
        exercises.require_enough(faults)
    exercises.require_enough(faults | {CODE: None})


def test_questions_need_no_python_and_keep_their_answers(tab):
    names = exercises.starters(lessons.find("01")[0])
    choice, written = (
        next(task for task in map(exercise, names) if isinstance(task, kind))
        for kind in (Choice, Written)
    )
    wrong = min(choice.lettered.keys() - {choice.answer})

    def feedback():
        return [why.text[:8] for why in tab.all(f"#{choice.name} .why") if why.is_displayed()]

    tab.open(PAGE)
    assert feedback() == [] and not tab.all(f"#{written.name} input")[0].is_displayed()
    tab.find(f"#{choice.name}-{wrong}").click()
    assert feedback() == ["Not yet."] and tab.each(BADGE) == [f"0/{len(names)}"]
    tab.find(f"#{choice.name} [value={choice.answer}]").click()
    tab.find(f"#{written.name} textarea").send_keys("<b>My proof")
    tab.find(f"#{written.name} > details:last-of-type > summary").click()
    tab.find(f"#{written.name}-2").click()

    tab.open(PAGE)
    assert feedback() == ["Correct."] and tab.each(BADGE) == [f"2/{len(names)}"]
    assert tab.each(BADGE, "title")[0].endswith("1 passed, 1 self-marked")
    assert tab.each(f"#{written.name} textarea", "value") == ["<b>My proof"]
    assert tab.each(f"#{written.name} :checked", "value") == ["2"]
    assert "Self-marked: you ticked 1 of" in tab.each(f"#{written.name} .score")[0]
    assert not [path for path, _ in tab.server.log if "/python/" in path]
