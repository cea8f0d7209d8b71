"""Sets Python up to share a process between Qt and worker threads."""

import sys
import threading
from functools import cache

from pyqtgraph.util.garbage_collector import GarbageCollector

STACK_BYTES = 16 * 2**20
"""OpenBLAS's threaded LU overflows what a thread gets on macOS, or under `ulimit -s unlimited`."""


@cache
def prepare_for_threads() -> GarbageCollector:
    """Call from the window's thread. Only the first call has any effect."""
    sys.setswitchinterval(0.001)  # the default lets a busy worker hold up painting
    threading.stack_size(STACK_BYTES)
    # A collection that started in a worker would destroy Qt objects there, and crash.
    return GarbageCollector(interval=0.5)
