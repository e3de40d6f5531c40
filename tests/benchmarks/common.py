"""Synthetic data, timing and the printed lines."""

import subprocess
import time
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil

CORE = ("coefficients", "residual_covariance", "multivariate_tests")


def names(letter, count):
    return [f"{letter}{i + 1}" for i in range(count)]


def numeric_frame(rows, predictors, responses, seed=0):
    random = np.random.default_rng(seed)
    x = random.standard_normal((predictors, rows))
    y = random.standard_normal((responses, predictors)) @ x
    for each in y:
        each += random.standard_normal(rows)
    return pd.DataFrame(dict(zip(names("x", predictors) + names("y", responses), [*x, *y], strict=True)))


def numeric_file(folder, rows, suffix):
    """Twenty predictors and ten responses, to five decimals: 240 MB for a million rows of text."""
    import pyarrow as pa
    import pyarrow.csv

    path = folder / f"numbers-{rows}{suffix}"
    if not path.exists():
        frame = numeric_frame(rows, 20, 10).round(5)
        if suffix == ".csv":
            pyarrow.csv.write_csv(pa.Table.from_pandas(frame), path)
        else:
            frame.to_excel(path, index=False, engine="xlsxwriter")
    return path


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turn(*works, repeats=5):
    """The least time of each, taking turns so that all meet the same load on the machine."""

    def timed(work):
        taken = seconds(work)
        time.sleep(min(taken, 0.3))  # BLAS's threads spin for a while, which would count against the next in turn
        return taken

    return np.min([[timed(work) for work in works] for _ in range(repeats)], axis=0)


def run(command):
    """A process's time, peak memory and output."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
        assert process.returncode == 0, command
        return time.perf_counter() - start, peak, process.stdout.read()


def compare(work, ours, peer, peer_name, target, unit="s"):
    """`target` is the least ratio of the peer's figure to ours."""
    verdict = "met" if peer / ours >= target else "MISSED"
    print(
        f"  {work:58} {ours:8.4g} {unit:2} {peer_name:>22} {peer:8.4g} {unit:2} "
        f"{peer / ours:6.2f}x  (target {target:.3g}x, {verdict})",
        flush=True,
    )


def report(work, time_taken, aim_ms=None):
    aim = "" if aim_ms is None else f"  (aim {aim_ms} ms, {'met' if 1000 * time_taken <= aim_ms else 'MISSED'})"
    print(f"  {work:58} {1000 * time_taken:8.0f} ms{aim}", flush=True)
