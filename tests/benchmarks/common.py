"""What the benchmarks share: a stopwatch, and the yardstick reader loaded from its file."""

import runpy
import time


def timed(work, *arguments):
    """The result, and the milliseconds that it took."""
    start = time.perf_counter()
    result = work(*arguments)
    return result, (time.perf_counter() - start) * 1000


def load_baseline(path):
    return runpy.run_path(str(path))["read"]
