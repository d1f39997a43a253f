"""The tree for a whole network: a quick one at first, and the best to be found once that is earned."""

from contextlib import suppress
from threading import Lock

from pgmstudio.errors import TooLarge
from pgmstudio.inference.trees.tree import Structure, Tree, build_tree
from pgmstudio.progress import Progress

# The full search takes about as long as this many propagations. Paying for it only once they have been run
# costs at most twice what the better choice would have, however many are to come.
_RUNS_PER_SEARCH = 6
# A quick tree can be several times too large, which past this size is too much memory to risk.
_MOST_ROUGH_BYTES = 2**27


class Search:
    """Shared by all engines of one structure, in any threads. `tree` is None if none fits the memory."""

    def __init__(self, structure: Structure, memory: int, progress: Progress, persist: bool = True) -> None:
        """Unless it is to `persist`, the quick search is the only one."""
        self.structure, self._memory = structure, memory
        self._runs, self._searching = 0, Lock()
        self.tree: Tree | None = None
        self._try(progress, hurried=True)
        #: Whether a longer search may yet find a smaller tree.
        self.open = persist and (self.tree is None or self.tree.rough)
        if self.tree is None or self.tree.bytes > _MOST_ROUGH_BYTES:
            self.finish(progress)

    def charge(self, runs: int, progress: Progress) -> None:
        """Notes propagations that are about to be run. None waits for a search in another thread."""
        self._runs += runs
        if self._runs > _RUNS_PER_SEARCH and not self._searching.locked():
            self.finish(progress)

    def finish(self, progress: Progress) -> None:
        with self._searching:
            if self.open:
                self._try(progress, hurried=False)
                self.open = False

    def _try(self, progress: Progress, hurried: bool) -> None:
        with suppress(TooLarge):
            self.tree = build_tree(self.structure, self._memory, progress, hurried=hurried)
