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


def _editor(name: str, starter: str) -> str:
    return (
        f'<div class="mathjax_ignore"><textarea aria-label="Your answer to {name}" readonly '
        f'rows="{starter.count(chr(10)) + 2}" wrap="off" spellcheck="false" autocomplete="off" '
        f'autocapitalize="off" autocorrect="off">\n{escape(starter)}</textarea>'
        '<div class="buttons" hidden>'
        '<button type="button" class="check" title="Shift+Enter">Check</button>'
        '<button type="button" class="stop" hidden>Stop</button>'
        '<button type="button" class="restart">Start again</button>'
        '<span class="tick">Passed</span></div>'
        '<progress aria-label="Loading Python" hidden></progress>'
        '<div class="printed"></div><div class="feedback" role="status"></div>'
        f"{UNSAVED}<noscript><p>Checking needs JavaScript.</p></noscript></div>"
    )


def exercise_box(task: Computed, starter: str, fault: dict[str, str] | None) -> str:
    """Return Markdown: an editor, or word that it needs the notebook; then hint and solution."""
    parts = [raw(f'<div class="exercise" id="{task.name}">')]
    if fault:
        library = (fault.get("library") or "").partition(".")[0].replace("sklearn", "scikit-learn")
        because = f": checking it takes {library}, which this page lacks" * bool(library)
        parts.append(raw(f'<p class="needs">This exercise needs the {NOTEBOOK}{because}.</p>'))
        parts.append(f"```python\n{starter}\n```")
    else:
        parts.append(raw(_editor(task.name, starter)))
    for title, text in ("Hint", task.nudge), ("Solution", task.worked()):
        if text:
            parts += [raw(f"<details><summary>{title}</summary>"), text, raw("</details>")]
    return "\n\n".join([*parts, raw("</div>")])
