"""The markup of a `Choice` and a `Written`. They need no Python, and work with no script."""

from kernellab.course.exercises import Choice, Written
from tools.site.markup import UNSAVED, raw


def _item(name: str, kind: str, value: object, text: str) -> list[str]:
    """Return an input with its label. A label cannot hold paragraphs, so the input names it."""
    label = f"{name}-{value}"
    field = f'<input type="{kind}" name="{name}" value="{value}" aria-labelledby="{label}">'
    return [raw(f'{field}<div class="label" id="{label}">'), f"**{value}.** {text}", raw("</div>")]


def _div(kind: str, parts: list[str], more: str = "") -> list[str]:
    return [raw(f'<div class="{kind}"{more}>'), *parts, raw("</div>")]


def _details(title: str, parts: list[str]) -> list[str]:
    return [raw(f"<details><summary>{title}</summary>"), *parts, raw("</details>")]


def _choice(task: Choice) -> list[str]:
    options = []
    for letter, (text, why) in task.lettered.items():
        right = letter == task.answer
        feedback = _div("why", [f"**{'Correct' if right else 'Not yet'}.** {why}"])
        options += _div(
            "item" + " right" * right, _item(task.name, "radio", letter, text) + feedback
        )
    hint = _details("Hint", [task.nudge]) if task.nudge else []
    return _div("items", options, ' role="radiogroup" aria-label="Options"') + hint


def _written(task: Written) -> list[str]:
    hints: list[str] = []
    for n, hint in reversed(list(enumerate(task.hints, 1))):  # each hint holds the next
        hints = _details(f"Hint {n}", [hint, *hints])
    area = (
        f'<textarea aria-label="Your answer to {task.name}" rows="3" '
        'placeholder="Answer on paper, or here."></textarea>'
    )
    model = [task.answer, "Tick each point that your own answer makes."]
    for n, point in enumerate(task.points, 1):
        model += _div("item", _item(task.name, "checkbox", n, point))
    score = raw('<p class="score" role="status"></p>')
    return [raw(area), *hints, *_details("Model answer", model), score]


def question_box(task: Choice | Written) -> str:
    """Return Markdown."""
    parts = _choice(task) if isinstance(task, Choice) else _written(task)
    box = _div("question", [task.question, *parts, raw(UNSAVED)], f' id="{task.name}"')
    return "\n\n".join(part.strip() for part in box)
