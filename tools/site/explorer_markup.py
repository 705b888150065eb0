"""The HTML of an explorer: its controls, and its first frame as a still. explorer.js works it."""

import json
from html import escape

from .explorers import Export, Field


def _options(labels: list[str], start: int) -> str:
    words = [{"True": "yes", "False": "no"}.get(label, label) for label in labels]
    return "".join(
        f'<option value="{n}"{" selected" * (n == start)}>{escape(word)}</option>'
        for n, word in enumerate(words)
    )


def _control(name: str, field: Field) -> str:
    common = f'name="{name}" aria-label="{escape(field.description)}"{" disabled" * field.disabled}'
    inner = f"<select {common}>{_options(field.labels, field.start)}</select>"
    if field.is_slider:
        ends = f'min="0" max="{len(field.labels) - 1}" value="{field.start}"'
        inner = f'<input type="range" {ends} {common}><span class="value"></span>'
    return f"<label><span>{escape(field.description)}</span>{inner}</label>"


def _buttons(made: Export) -> str:
    parts = []
    for name, classes in made.classes.items():
        if classes:
            menu = f'<select data-points="{name}">{_options(classes, 1)}</select>'
            parts.append(f"<label>add class {menu}</label>")
        words = f"Clear {name}" if len(made.classes) > 1 else "Clear"
        parts.append(f'<button type="button" class="clear" value="{name}">{words}</button>')
    return (
        f'<div class="buttons">{"".join(parts)}<button type="button" class="reset">Reset</button>'
        '<button type="button" class="enlarge" aria-pressed="false">Enlarge</button>'
        '<a class="link" aria-live="polite"></a></div>'
    )


def explorer(made: Export, anchor: str, still: str, alt: str) -> str:
    """`still` is the HTML of the first frame's picture."""
    labels = {name: field.labels for name, field in made.fields.items()}
    facts = {"file": made.file, "size": made.size, "labels": labels, "points": made.points}
    data = escape(json.dumps(facts, ensure_ascii=False, separators=(",", ":")))
    controls = "".join(_control(name, field) for name, field in made.fields.items())
    live = (field for field in made.fields.values() if not field.disabled)
    start = ", ".join(f"{field.description} = {field.labels[field.start]}" for field in live)
    return (
        f'<div class="explorer mathjax_ignore" id="{anchor}" data-facts="{data}">'
        f'<form class="controls" autocomplete="off">{controls}{_buttons(made)}</form>'
        f'<div class="window"><div class="frame" style="--width: {made.width}px">{still}'
        f'<canvas role="img" aria-label="{escape(alt)}" hidden></canvas>'
        '<div class="ring" hidden></div></div></div>'
        '<div class="status" hidden><span role="status"></span>'
        '<progress aria-label="Loading Python" hidden></progress>'
        '<button type="button" class="retry" hidden>Try again</button></div>'
        f'<div class="note"><p class="reading" aria-live="polite">{escape(made.caption)}</p>'
        '<p class="problems" role="alert"></p></div>'
        + f'<p class="aside help">{escape(made.help)}</p>' * bool(made.help)
        + f"<noscript><p>Drawn at {escape(start)}. The controls need JavaScript.</p></noscript>"
        + "</div>"
    )
