"""What stands in for kernellab/_linalg.py in a page: numpy's versions of what the kernels call."""

from typing import Any, NoReturn


def squared_distances(X: Any, Z: Any, w: Any) -> Any:
    return ((X[:, None] - Z) ** 2 * (1 if w is None else w)).sum(axis=2)


def product(A: Any, B: Any) -> Any:
    return A @ B


def __getattr__(name: str) -> NoReturn:
    if name.startswith("__"):
        raise AttributeError(name)
    cause = "This needs scipy. This page has numpy alone; the notebook has more."
    raise ImportError(cause, name="scipy")
