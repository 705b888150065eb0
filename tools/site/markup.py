"""The HTML of a figure, an explorer and an exercise. The scripts in website/_static work it."""

import json
from html import escape
from typing import Any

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


def _control(index: int, control: dict[str, Any]) -> str:
    values, start = control["values"], control["start"]
    common = f'data-index="{index}" autocomplete="off" aria-label="{escape(control["label"])}"'
    if control["slider"]:
        field = (
            f'<input type="range" min="0" max="{len(values) - 1}" value="{start}" {common}>'
            f"<output>{escape(values[start])}</output>"
        )
    else:
        words = [{"True": "yes", "False": "no"}.get(value, value) for value in values]
        options = "".join(
            f'<option value="{i}"{" selected" * (i == start)}>{escape(word)}</option>'
            for i, word in enumerate(words)
        )
        field = f"<select {common}>{options}</select>"
    return f"<label><span>{escape(control['label'])}</span>{field}</label>"


def explorer(baked: dict[str, Any], folder: str, width: int, alt: str) -> str:
    controls, first = baked["controls"], baked["frames"][0]
    fields = "".join(_control(i, c) for i, c in enumerate(controls) if len(c["values"]) > 1)
    still = ", ".join(f"{c['label']} = {c['values'][0]}" for c in controls if len(c["values"]) == 1)
    start = ", ".join(f"{c['label']} = {c['values'][c['start']]}" for c in controls)
    limits, freedoms = [], []
    if baked["editable"]:
        limits.append("The points here are prepared.")
        freedoms.append("move the points by hand")
    if still:
        limits.append(f"Fixed here: {escape(still)}.")
        freedoms.append("set every control")
    note = f"{' '.join(limits)} In the {NOTEBOOK} you can {' and '.join(freedoms)}."
    data = escape(json.dumps(baked | {"folder": folder}, separators=(",", ":")))
    return (
        f'<div class="explorer mathjax_ignore" data-baked="{data}">'
        f'<div class="controls" hidden>{fields}<button type="button">Reset</button></div>'
        f'<div class="stage">{figure(folder + first["file"], baked["size"], width, alt)}'
        '<span class="lag" role="status"></span></div>'
        f'<p class="reading" aria-live="polite">{escape(first["text"])}</p>'
        + f'<p class="aside">{note}</p>' * bool(limits)
        + f"<noscript><p>Drawn at {escape(start)}. The sliders need JavaScript.</p></noscript>"
        + "</div>"
    )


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
