"""Exercises in the page, judged by the real Pyodide. A test starts it as seldom as it can."""

import json
import re
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell
from selenium.webdriver import Keys

from kernellab.course import exercise
from kernellab.course.exercises import Choice, Code, Written
from tools import lessons
from tools.site import exercises, scopes
from tools.site.node import Call, call_all
from tools.site.visit import wait

PAGE, NUMBER, CODE = "06_kernel_ridge.html", "intercept-by-hand", "gaussian-ridge-from-nothing"
BADGE = f".sidebar-tree a[href='{PAGE}'] .progress, .sidebar-tree .current-page .progress"
CRASH = "def f(x, *rest):\n    return x[99]"
OLD_SITE = Path(__file__).with_name("release_297624f")
OLD_SOLUTIONS = json.loads(
    (lessons.ROOT / "tests/promises/releases/297624f/solutions.json").read_bytes()
)


def cell(name, answer, before=""):
    return f'{before}\ntask = exercise("{name}")\ntask.check({answer})'


def solved(name, solution):
    """Return the cell of a learner who has pasted a worked solution."""
    function = re.findall(r"^def (\w+)", solution, re.M)[-1]
    return cell(name, function + "()" * (not isinstance(exercise(name), Code)), solution)


def enter(tab, name, source):
    area = tab.find(f"#{name} textarea")
    tab.run("arguments[0].focus(); arguments[0].select()", area)
    tab.run("document.execCommand('insertText', false, arguments[0])", source)
    return source


def check(tab, name, source=None):
    if source:
        enter(tab, name, source)
    tab.find(f"#{name} .check").click()
    wait(lambda: tab.all(f"#{name}[aria-busy=false]"))
    return tab.each(f"#{name} .feedback")[0]


def label(tab, name):
    return tab.find(f"#{name} .tick").text


def passes(tab):
    return int(tab.each(BADGE)[0].partition("/")[0])


def slide(tab, key):
    """Move the first explorer's first slider, and return the new caption."""
    before = tab.each(".explorer .reading")[0]
    tab.find(".explorer [type=range]:enabled").send_keys(key)
    wait(lambda: tab.each(".explorer .reading")[0] != before)
    return tab.each(".explorer .reading")[0]


def test_answers_are_judged_as_in_the_notebook_and_a_pass_is_kept(tab):
    tab.server.held = "libraries.zip"
    tab.open(PAGE)
    assert tab.each(BADGE) == [f"0/{len(tab.all('.exercise textarea, .question'))}"]
    assert not [path for path, _ in tab.server.log if path.endswith(".scopes")]
    tab.find(f"#{NUMBER} .check").click()
    wait(tab.find(f"#{NUMBER} progress").is_displayed)
    tab.server.held = None
    assert "press Check" in tab.wait_for(f"#{NUMBER} .feedback", "not attempted yet.")

    task = exercise(NUMBER)
    mistake = next(iter(task.mistakes.values()))
    assert check(tab, NUMBER, cell(NUMBER, mistake)) == task.judge(mistake).message
    assert (label(tab, NUMBER), passes(tab)) == ("", 0)
    assert check(tab, NUMBER, right := cell(NUMBER, task.solve())) == "correct."
    assert (label(tab, NUMBER), passes(tab)) == ("Passed", 1)
    assert tab.each(f"#{NUMBER} .printed") == [""]

    tab.find(f"#{NUMBER} textarea").send_keys("1")
    assert label(tab, NUMBER) == "Passed earlier" and tab.each(f"#{NUMBER} .feedback") == [""]
    tab.find(f"#{NUMBER} textarea").send_keys(Keys.CONTROL, "z")
    assert label(tab, NUMBER) == "Passed" and tab.each(f"#{NUMBER} .feedback") == ["correct."]

    assert "Nothing was checked" in check(tab, NUMBER, 'fit(x, y, "Gaussian", 0.1)')
    assert tab.each(f"#{NUMBER} .printed")[0].startswith("KernelRidge(")
    assert "ZeroDivisionError" in check(tab, NUMBER, "1 / 0")
    assert "cannot draw" in check(tab, NUMBER, "import matplotlib.pyplot as plt\nplt.plot(x, y)")
    assert "not yet" in check(tab, NUMBER, cell(NUMBER, mistake))
    assert (label(tab, NUMBER), passes(tab)) == ("Passed earlier", 1)
    enter(tab, NUMBER, right)

    assert "name 'fit' is not defined" in check(tab, CODE, "fit")  # the lesson defines it lower
    assert "at line 2: return x[99]" in check(tab, CODE, cell(CODE, "f", CRASH))
    solution = exercise(CODE).worked().split("```")[-2].removeprefix("python")
    assert check(tab, CODE, solved(CODE, solution)) == "correct."
    markup = "</textarea><b id=typed>bold</b> $x$"
    assert markup in check(tab, CODE, typed := cell(CODE, repr(markup), f"print({markup!r})"))
    assert tab.each(f"#{CODE} .printed") == [markup + "\n"] and not tab.all("#typed")

    tab.server.refused = "/python/"
    tab.open(PAGE)
    assert tab.each(f"#{NUMBER} textarea", "value") == [right]
    assert tab.each(f"#{CODE} textarea", "value") == [typed] and not tab.all("#typed")
    assert [label(tab, NUMBER), label(tab, CODE), passes(tab)] == ["Passed", "Passed earlier", 2]


def test_a_failed_load_and_an_endless_loop_cost_neither_the_pass_nor_the_explorers(tab):
    right = cell(NUMBER, exercise(NUMBER).solve())
    tab.server.refused = "kernellab.zip"
    tab.open(PAGE)
    assert re.search("503 for kernellab.zip.*Press Check to try again", check(tab, NUMBER, right))
    tab.server.refused = None
    assert check(tab, NUMBER) == "correct."
    at_end = slide(tab, Keys.END)

    enter(tab, NUMBER, "while True:\n    print('again')")
    tab.find(f"#{NUMBER} .check").click()
    tab.wait_for(f"#{NUMBER} .feedback", "Checking")
    tab.server.refused = "kernellab.zip"
    tab.find(f"#{NUMBER} .stop").click()
    tab.wait_for(f"#{NUMBER} .feedback", "Stopped")
    assert "Press Check to try again" in check(tab, NUMBER, right)
    assert (label(tab, NUMBER), passes(tab)) == ("Passed", 1)

    tab.server.refused = None
    assert "Nothing was checked" in check(tab, NUMBER, "x[:] = 0; kl.KernelRidge = np.exp = None")
    assert slide(tab, Keys.HOME) != at_end and slide(tab, Keys.END) == at_end


def test_what_release_0_2_0_stored_is_still_there(tab, site, tmp_path):
    answers = {name: solved(name, solution) for name, solution in OLD_SOLUTIONS.items()}
    answers["seven-chances"] = cell("seven-chances", "...", "# not <b>done</b>")
    tab.server.folder = shutil.copytree(OLD_SITE, tmp_path / site.name)  # at the same address
    tab.open("old.html")
    tab.run("return answer(arguments[0])", answers)
    tab.server.folder = site

    tab.open("index.html")
    counts = [re.search(r"(\d+)/", text)[1] for text in tab.each("article .progress")]
    assert sum(map(int, counts)) == len(answers.keys() - {"seven-chances", "lucky-split"})
    tab.open("18_comparing_samples.html")
    for name in answers.keys() & set(tab.each(".exercise", "id")):
        assert tab.each(f"#{name} textarea", "value") == [answers[name]]
        assert label(tab, name) == ("" if name == "seven-chances" else "Passed earlier")
    renamed = "witness-function-from-nothing"
    assert exercise(renamed).solve.__name__ not in answers[renamed]
    assert check(tab, renamed) == "correct." and label(tab, renamed) == "Passed"

    tab.server.refused = "/python/"
    tab.open("14_your_own_data.html")
    stored = tab.find("#lucky-split .stored textarea")
    assert stored.is_displayed() and stored.get_property("value") == answers["lucky-split"]


def test_the_editor_indents_lets_the_keyboard_out_and_starts_again(tab):
    tab.server.refused = "/python/"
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


def test_questions_need_no_python_and_keep_their_answers(tab):
    names = exercises.starters(lessons.find(PAGE[:2])[0])
    choice, written = (
        next(task for task in map(exercise, names) if isinstance(task, kind))
        for kind in (Choice, Written)
    )
    wrong = min(choice.lettered.keys() - {choice.answer})

    def feedback():
        return [why.text[:8] for why in tab.all(f"#{choice.name} .why") if why.is_displayed()]

    tab.server.refused = "/python/"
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


@pytest.mark.parametrize("path", lessons.find(), ids=lambda path: path.stem)
def test_each_exercise_holds_its_starter_cell_unless_it_needs_scikit_learn(site, path):
    page = BeautifulSoup((site / f"{path.stem}.html").read_bytes(), "html.parser")
    boxes = page.select(".exercise, .question")
    for box, (name, starter) in zip(boxes, exercises.starters(path).items(), strict=True):
        assert page.find_all(id=name) == [box]
        if isinstance(task := exercise(name), Choice | Written):
            parts = task.options if isinstance(task, Choice) else task.points
            assert len(box.select("input")) == len(parts) and "$" not in box.get_text()
        elif name == "lucky-split":
            assert "needs the notebook" in box.get_text() and not box.button
        else:
            assert box.textarea.get_text() == "\n" + starter
            assert not isinstance(task, Code) or f"def {task.solve.__name__}(" in starter


def test_each_exercise_of_release_0_2_0_still_has_a_box_for_code():
    names = {name for path in lessons.find() for name in exercises.starters(path)}
    assert OLD_SOLUTIONS.keys() <= names
    assert not [name for name in OLD_SOLUTIONS if isinstance(exercise(name), Choice | Written)]


LESSON = [
    """
from dataclasses import dataclass
import matplotlib.pyplot as plt
import numpy as np
from scipy.spatial.distance import cdist
from sklearn.svm import SVC
import kernellab as kl
from kernellab.course import colors, exercise

@dataclass
class Line:
    slope: float

def total():
    return float(line.slope * x.sum())

def gaussian_ridge():  # the name of a later exercise's answer
    return total()

def uses_it():
    return gaussian_ridge()

line, x, labels, rng = Line(2), np.arange(3.0), np.array([0, 1, 1]), np.random.default_rng(0)
same, big, lazy, ax = x, rng.normal(size=50_000), (n for n in x), plt.gca()
""",
    cell("wave-features", "wave_features", "given = 5\ndef wave_features(x):\n    return ..."),
    cell(CODE, "gaussian_ridge", "def gaussian_ridge(X, y, X_new, sigma, lam):\n    return ..."),
    "later = 1",
    cell(NUMBER, "..."),
    cell("lucky-split", "..."),
]
SHOWN = {  # in order: each cell, and all that it shows
    "total(), given": "(6.0, 5)",
    "x = np.ones(1)\ntotal()": "2.0",
    "x[:] = line.slope = 0\nsame.tolist()": "[0.0, 0.0, 0.0]",
    "colors.FIT = np.pi = kl.Linear = Line.new = None\nnp.seterr('raise');": "",
    "total(), np.pi > 3, callable(kl.Linear), bool(colors.FIT)": "(6.0, True, True, True)",
    "hasattr(Line, 'new'), np.geterr()['divide']": "(False, 'warn')",
    "isinstance(line, Line), np.bincount(labels).tolist()": "(True, [1, 2])",
    "0 <= rng.random() < 1": "True",
    "print('a')\n'b'": "a\n'b'",
    "'λ;'  # ;": "'λ;'",
    "('λ') ;  # quiet": "",
    "None": "",
    "": "",
    "task.check(...)": "",
    "big = 1\nbig": "1",
}
SAID = {  # each cell, and part of its feedback
    "later": "name 'later' is not defined",
    "big": "The lesson defines big, but this page cannot have it: it is too large.",
    "SVC()": "it needs scikit-learn",
    "cdist": "it needs scipy",
    "lazy": "cannot be copied",
    "ax": "cannot draw",
    "plt.plot(x)": "cannot draw",
    "from matplotlib.pyplot import plot": "cannot draw",
    "wave_features": "an earlier exercise's answer",
    "task.check(gaussian_ridge)": "what this exercise asks for",
    "task.check(lambda *_: big)": "it is too large",
    f"exercise({NUMBER!r}).check(1)": f"this box is for {CODE}",
    "def f(x)": "SyntaxError",
    "import scipy": "has numpy alone",
}


@pytest.fixture(scope="module")
def python(site, tmp_path_factory):
    """A python folder with the file of what LESSON defines."""
    folder = tmp_path_factory.mktemp("python")
    for archive in site.glob("python/*.zip"):
        shutil.copy(archive, folder)
    cells, sources, namespace = [new_code_cell(source) for source in LESSON], {}, {}
    known = scopes.Scopes(cells, sources, namespace)
    for index, _ in lessons.run_all(cells, namespace):
        sources[lessons.file_name(index)] = cells[index].source
        known.note(index)
    known.write(folder / "scopes")
    return folder


def test_a_cell_has_a_new_copy_of_what_is_above_it_and_shows_its_last_value(python):
    calls = [Call("exercises:run", [CODE, text, "scopes"], ["scopes"]) for text in SHOWN | SAID]
    replies = dict(zip(SHOWN | SAID, call_all(python, calls)))
    assert {text: replies[text]["printed"].strip() for text in SHOWN} == SHOWN
    assert not [replies[text] for text in SHOWN if "error" in replies[text]["message"]]
    assert not [
        replies[text] for text, words in SAID.items() if words not in replies[text]["message"]
    ]


def test_the_build_stops_unless_an_exercise_runs_or_imports_scikit_learn(python):
    cells = {NUMBER: LESSON[4], "lucky-split": LESSON[5], CODE: cell(CODE, "...", "import sklearn")}
    faults = exercises.try_all(cells, python, "scopes")
    assert faults[NUMBER] is None and faults["lucky-split"]["library"] == "sklearn"
    with pytest.raises(SystemExit, match=f"{CODE}: the starter cell gets"):
        exercises.require_enough(faults)
    exercises.require_enough(faults | {CODE: None})
