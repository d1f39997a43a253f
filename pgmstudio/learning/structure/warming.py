"""Compiling a search's kernels on first use, without holding up a caller who wants to cancel."""

from threading import Lock, Thread

import numpy as np

from pgmstudio.learning.structure.scores import Scorer
from pgmstudio.learning.structure.search import hill_climb, order_search
from pgmstudio.model.knowledge import Knowledge
from pgmstudio.model.observations import Observations
from pgmstudio.progress import Progress

_LOOK_SECONDS = 0.2
_threads: dict[str, Thread] = {}
_starting = Lock()


def _tiny_search(method: str) -> None:
    search = order_search if method == "order" else hill_climb
    search(Scorer(Observations(np.eye(2, dtype=np.int8)), [2, 2]), Knowledge().bound(["a", "b"]))


def start_warming(method: str) -> Thread:
    """Starts a tiny search, once. The compiler's work is kept on disk, so that later runs only load it."""
    with _starting:
        if method not in _threads:
            _threads[method] = Thread(target=_tiny_search, args=(method,))
            _threads[method].start()
        return _threads[method]


def warm_up(method: str, progress: Progress) -> None:
    """Waits for the tiny search. If `progress` cancels, the compiler goes on."""
    thread = start_warming(method)
    while True:
        thread.join(_LOOK_SECONDS)
        if not thread.is_alive():
            return
        progress(0)


def is_warming() -> bool:
    with _starting:
        return any(thread.is_alive() for thread in _threads.values())
