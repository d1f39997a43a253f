"""Answers never depend on there being room to cache the kernels."""

import errno
from unittest.mock import patch

import pytest
from numba.core.caching import CacheImpl, IndexDataCacheFile

from pgmstudio.inference import jit

NO_FOLDER = patch.object(CacheImpl, "_locator_classes", [])
FULL_DISK = patch.object(IndexDataCacheFile, "save", side_effect=OSError(errno.ENOSPC, "No space left"))
UNREADABLE = patch.object(IndexDataCacheFile, "_load_index", side_effect=PermissionError())


@pytest.mark.parametrize("trouble", [NO_FOLDER, FULL_DISK, UNREADABLE])
def test_a_kernel_runs_without_its_cache(trouble):
    def double(number):
        return 2 * number

    with trouble:
        kernel = jit.entry(double)
        assert kernel(21) == 42
        assert not jit.is_cached(kernel, jit.signature_of((21,)))
