"""Keeps PyAV and PySide from freeing `None` between them on Python 3.11.

PyAV 19 adds 2**61 to the reference counts of Python's singletons, and then drops a reference to
`None` with each packet. PySide reads only the low 32 bits of a count. Some 20,000 packets in,
those pass through zero, PySide frees `None`, and Python aborts.
"""

import ctypes
import sys

_IMMORTAL = 3 << 30
"""Negative in 32 bits, which PySide takes as never to be freed."""


def protect_singletons() -> None:
    if sys.version_info < (3, 12):  # from then on, Python itself makes them immortal
        for singleton in (None, True, False, Ellipsis, NotImplemented):
            ctypes.c_ssize_t.from_address(id(singleton)).value |= _IMMORTAL
