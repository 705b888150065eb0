"""The HTML of a figure and an exercise. The scripts in website/_static work it."""

from html import escape

from kernellab.course.exercises._computed import Computed

NOTEBOOK = '<a href="install.html">notebook</a>'
UNSAVED = (
    '<p class="aside unsaved" hidden>This browser will not keep your answer: its storage is '
    "full or switched off.</p>"
)


def raw(html: str) -> str:
    """Return Markdown that passes the HTML through, blank lines and all."""
    return f"````````{{raw}} html\n{html}\n````````"


def download(name: str) -> str:
    return (
        f'<p class="aside"><a href="notebooks/{escape(name)}" download>Download this lesson</a>, '
        'and <a href="install.html">run it as a notebook</a> to change its code.</p>'
    )


def figure(url: str, size: tuple[int, int], width: int, alt: str) -> str:
    shape = f'width="{width}" height="{round(width * size[1] / size[0])}"'
    return f'<img class="figure" src="{url}" {shape} alt="{escape(alt)}" loading="lazy">'


def _area(name: str, text: str) -> str:
    return (
        f'<textarea aria-label="Your answer to {name}" readonly '
        f'rows="{text.count(chr(10)) + 2}" wrap="off" spellcheck="false" autocomplete="off" '
        f'autocapitalize="off" autocorrect="off">\n{escape(text)}</textarea>'
    )


def _editor(name: str, starter: str, scopes: str) -> str:
    return (
        f'<div class="mathjax_ignore editor" data-scopes="{scopes}">{_area(name, starter)}'
        '<div class="buttons" hidden>'
        '<button type="button" class="check" title="Shift+Enter">Check</button>'
        '<button type="button" class="stop" hidden>Stop</button>'
        '<button type="button" class="restart">Start again</button>'
        '<span class="tick" hidden></span></div>'
        '<progress aria-label="Loading Python" hidden></progress>'
        '<div class="printed"></div><div class="feedback" role="status"></div>'
        f"{UNSAVED}<noscript><p>Checking needs JavaScript.</p></noscript></div>"
    )


def _elsewhere(name: str, starter: str) -> list[str]:
    because = "checking it takes scikit-learn, which this page lacks"
    stored = f"<p>This browser has kept your earlier answer:</p>{_area(name, '')}"
    return [
        raw(f'<p class="needs">This exercise needs the {NOTEBOOK}: {because}.</p>'),
        f"```python\n{starter}\n```",
        raw(f'<div class="mathjax_ignore stored" hidden>{stored}</div>'),
    ]


def exercise_box(task: Computed, starter: str, scopes: str | None) -> str:
    """Return Markdown: an editor, then hint and solution.

    `scopes` names the file of what the lesson defines. With none, the box points to the notebook.
    """
    parts = [raw(f'<div class="exercise" id="{task.name}">')]
    parts += (
        [raw(_editor(task.name, starter, scopes))] if scopes else _elsewhere(task.name, starter)
    )
    for title, text in ("Hint", task.nudge), ("Solution", task.worked()):
        if text:
            parts += [raw(f"<details><summary>{title}</summary>"), text, raw("</details>")]
    return "\n\n".join([*parts, raw("</div>")])
