"""Give the memory of a long job back to the system, so that a server is no larger than the work that it is doing."""

import ctypes
import gc
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE_ARRAY = 2**23


def map_large_arrays() -> None:
    """Give each large array pages of its own. By default glibc puts those up to 32 MB in a heap, which keeps holes."""
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _LARGE_ARRAY)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 4 * _LARGE_ARRAY)


def release_memory() -> None:
    """Free the arrays that reference cycles hold until a rare full collection, and the heaps' unused pages."""
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
