"""Readings that have stopped moving, as those of a stuck sensor do. The errors need not show it."""

from collections.abc import Iterator

import numpy as np

from mvlr_engine.dataset import Kind
from mvlr_engine.diagnostics.checks.verdicts import Finding, Verdict
from mvlr_engine.diagnostics.new_data.baseline import NORMAL_MEDIAN
from mvlr_engine.diagnostics.new_data.scoring import Scores
from mvlr_engine.diagnostics.new_data.shifts import is_sorted
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.predicting.inputs import inputs
from mvlr_engine.support.arrays import Floats, Indices
from mvlr_engine.support.distributions import f_tail

SHORTEST_RUN, CHANCE = 5, 1e-4
MOST_REPEATS = 0.2  # an input that repeats more often is set, and not measured
QUIET, FEWEST_QUIET = 0.25, 10


def stuck_readings(fit: Fit, scores: Scores, stretches: list[Indices]) -> Iterator[Finding]:
    """A stuck response is a problem. An input may have been held on purpose, and surely was if most are."""
    for place, name in enumerate(scores.names):
        if sentence := _run(fit, scores, name, 1) or _quiet(fit, scores, place, stretches):
            yield Finding(Verdict.PROBLEM, sentence)
    numbers = [each.name for each in inputs(fit) if each.kind is Kind.NUMBER and each.name in scores.rows.data]
    held = [sentence for name in numbers if (sentence := _run(fit, scores, name, MOST_REPEATS))]
    if len(held) <= max(len(numbers) // 2, 1):
        yield from (Finding(Verdict.CAUTION, sentence) for sentence in held)


def _run(fit: Fit, scores: Scores, name: str, most_repeats: float) -> str:
    """A run of one value that is far longer than the fitted period's, and than its repeats would give by chance."""
    rows = scores.rows
    values, before = rows.data[name].values[rows.positions], fit.data[name].values[scores.baseline.positions]
    start, length = _longest_run(values)
    if length < SHORTEST_RUN or (rows.time is None and is_sorted(values)):
        return ""
    repeats = max(np.mean(before[1:] == before[:-1]), np.mean(before == values[start]), 1 / len(before))
    if (
        repeats > most_repeats
        or length <= 2 * _longest_run(before)[1]
        or len(values) * repeats ** (length - 1) > CHANCE
    ):
        return ""
    value = rows.data[name].text(int(rows.positions[start]))
    return f"{name} stays at {value} for {length:,} rows from {rows.name(start)}, as it never did before."


def _longest_run(values: Floats) -> tuple[int, int]:
    edges = np.r_[0, np.flatnonzero(values[1:] != values[:-1]) + 1, len(values)]
    longest = int(np.diff(edges).argmax())
    return int(edges[longest]), int(edges[longest + 1] - edges[longest])


def _quiet(fit: Fit, scores: Scores, place: int, stretches: list[Indices]) -> str:
    """Whatever the inputs do, a response moves from row to row by at least as much as its errors."""
    j, before = scores.rows.responses[place], scores.baseline.positions
    errors = scores.baseline.errors[:, place]
    # Rows that follow on from each other, or share a group, move by less than their spread.
    calm = np.mean(np.diff(errors) ** 2) / 2 * (1 - (0 if (r := scores.baseline.within_groups) is None else r[place]))
    # By the median, since one wild reading would make any sound stretch look quiet.
    moved = (np.median(np.abs(np.diff(fit.data[fit.responses[j]].values[before]))) / NORMAL_MEDIAN) ** 2 / 2
    if is_sorted(scores.observed[:, place]):
        return ""
    for rows in (each for each in stretches if len(each) >= FEWEST_QUIET):
        least = min(scores.own_variance[rows, place].min() * calm, moved)
        share = np.mean(np.diff(scores.observed[rows, place]) ** 2) / 2 / least if least > 0 else 1.0
        if 0 < share < QUIET**2 and f_tail(1 / share, fit.df, len(rows) / 2) < CHANCE:
            span = f"from {scores.rows.name(rows[0])} to {scores.rows.name(rows[-1])}"
            return f"{scores.names[place]} hardly moves {span}: by far less than its errors alone used to."
    return ""
