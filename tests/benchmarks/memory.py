"""This process's resident memory, as Linux reports it."""

from pathlib import Path


def megabytes(*, peak=False):
    words = Path("/proc/self/status").read_text().split()
    return int(words[words.index("VmHWM:" if peak else "VmRSS:") + 1]) * 1024 / 1e6
