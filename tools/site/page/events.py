"""What a visitor can do to an explorer. The build does the same to the lesson's own, to compare."""

from typing import Any

from kernellab.course._explorer.core import Explorer


def values(explorer: Explorer, steps: dict[str, int]) -> dict[str, Any]:
    return {name: explorer.controls[name].positions()[step] for name, step in steps.items()}


def apply(explorer: Explorer, event: dict[str, Any]) -> list[str]:
    """Return the reason, if the event is refused."""
    match event:
        case {"kind": "set", "steps": steps}:
            explorer.move(**values(explorer, steps))
        case {"kind": "reset"}:
            explorer.reset()
        case {"kind": "clear", "name": name}:
            explorer.editables[name].clear()
        case _:
            try:
                explorer.hand.act(event)
            except ValueError as refusal:
                return [str(refusal)]
    return []
