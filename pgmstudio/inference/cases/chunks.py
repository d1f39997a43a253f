"""Many rows, shared out among the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from pgmstudio.progress import Progress

Result = TypeVar("Result")

_MOST_THREADS = 8


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_chunks(
    job: Callable[[slice], Result], rows: int, size: int, progress: Progress, threads: int = _MOST_THREADS
) -> Iterator[Result]:
    """The job's result for each `size` rows, in order, so that sums do not depend on the number of threads.

    Progress is reported from the caller's thread. If that cancels, only the chunks under way are finished.
    """
    progress(0)
    threads = min(threads, _MOST_THREADS, cores())
    chunks = (slice(start, min(start + size, rows)) for start in range(0, rows, size))
    if threads == 1 or rows <= size:
        for chunk in chunks:
            yield job(chunk)
            progress(chunk.stop / rows)
        return
    pool = ThreadPoolExecutor(threads)
    waiting: deque[tuple[int, Future[Result]]] = deque()
    try:
        for chunk in chunks:
            waiting.append((chunk.stop, pool.submit(job, chunk)))
            while len(waiting) > (0 if chunk.stop == rows else 2 * threads):
                done, future = waiting.popleft()
                yield future.result()
                progress(done / rows)
    finally:
        pool.shutdown(cancel_futures=True)
