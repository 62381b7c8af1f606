"""Give the memory of a long job back to the system, so that a server is no larger than the work that it is doing."""

import ctypes
import gc
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGE_ARRAY = 2**23


def limit_heaps() -> None:
    """Keep one heap, and no large arrays in it. By default each thread has its own, which holds on to what is freed."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _LARGE_ARRAY)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 4 * _LARGE_ARRAY)


def release_memory() -> None:
    """Free the arrays that reference cycles hold until a rare full collection, and then the heap's unused pages."""
    gc.collect()
    trim_heap()


def trim_heap() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
