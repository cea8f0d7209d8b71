"""Sets Python up to share a process between Qt and worker threads."""

import sys
from functools import cache

from pyqtgraph.util.garbage_collector import GarbageCollector


@cache
def prepare_for_threads() -> GarbageCollector:
    """Call from the window's thread. Only the first call has any effect."""
    sys.setswitchinterval(0.001)  # the default lets a busy worker hold up painting
    # A collection that started in a worker would destroy Qt objects there, and crash.
    return GarbageCollector(interval=0.5)
