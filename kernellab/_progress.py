"""Progress on stderr, for work that takes more than a few seconds. Short work pays nothing."""

import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from operator import length_hint
from typing import Any, TypeVar

PATIENCE = 3.0  # seconds
SPEED = 1e11  # a laptop's operations in a second

Step = TypeVar("Step")


def progress(steps: Iterable[Step], what: str) -> Iterator[Step]:
    """Yield the steps. Without a length to go by, the bar only counts them."""
    total, steps, due = length_hint(steps), iter(steps), time.monotonic() + PATIENCE
    for done, step in enumerate(steps, 1):
        yield step
        if time.monotonic() > due:
            form = None if total else "{desc}: step {n:,}"
            yield from _bar(steps, what, total=total or None, initial=done, bar_format=form)


def announced(what: str, operations: float) -> AbstractContextManager[Any]:
    """Name one long call to LAPACK while it runs, since it has no steps to count."""
    long = operations > PATIENCE * SPEED
    return _bar(None, what, bar_format="{desc} ...") if long else nullcontext()


def _bar(steps: Any, what: str, **options: Any) -> Any:
    from tqdm import tqdm

    # Nested loops share one line, since a notebook cannot move its cursor up.
    return tqdm(steps, what, leave=False, position=0, mininterval=0.5, **options)
