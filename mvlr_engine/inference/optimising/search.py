"""Finding the best of one merit, with the others above their floors: a wide look, then climbs, then rounding."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.optimising.merit import HOPELESS, NEARNESS, SAFETY, merits
from mvlr_engine.inference.optimising.moves import moves
from mvlr_engine.inference.optimising.region import SUPPORTED, is_switch
from mvlr_engine.inference.predicting.inputs import all_inputs
from mvlr_engine.inference.predicting.limits import SHOWN_NODES
from mvlr_engine.support.arrays import Floats, Indices, Mask
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import checkpoint
from mvlr_engine.support.sampling import spread_out

STAGE = "Searching"
LOOK_NODES, CLIMB_NODES = 32, 256
LOOKS, ROWS_LOOKED_AT, NEIGHBOURS = 2000, 400, 48
MOST_DIRECTIONS = 40
STARTS = 10
APART = 0.3  # of some predictor's range, between two starts
SAME = 0.03  # of each range, within which a climb is taken to end on a peak already known
SAFETY_MARGIN = 0.002
NUDGE = 1e-5
SLACK = 1e-5  # a climb ends this far above the floors, as it meets them only roughly


class Search:
    """Settings are rows of numbers, one for each of `all_inputs`. It is seeded, so it always finds the same."""

    def __init__(self, fit: Fit, held: Floats, free: Mask) -> None:
        self._fit, self._inputs = fit, all_inputs(fit)
        self._low = np.where(free, [each.low for each in self._inputs], held)
        self._high = np.where(free, [each.high for each in self._inputs], held)
        self._switches = [i for i, each in enumerate(self._inputs) if free[i] and is_switch(each)]
        self._ranges = self._high - self._low
        self._ranges[self._switches] = 0  # so that any change of level is far
        self.moves = moves(fit, held, free, MOST_DIRECTIONS)
        self._axes = self.moves.axes
        self._pool = self._scattered(self.moves.rows)
        self._merits = self._judged(self._pool, LOOK_NODES)
        if self._merits.max() == HOPELESS:
            raise Refusal("The model cannot estimate any setting with the locked values. Unlock a predictor.")
        has_one_peak = not self._switches and all(len(term) == 1 for term in fit.model.terms)
        self._starts = 2 if has_one_peak else STARTS
        self.reach = SUPPORTED
        """The most remoteness allowed. It is more than 1 only if what is locked lies outside the data."""
        if self._merits[:, NEARNESS].max() < -SUPPORTED:
            nearest = self._best(NEARNESS, np.full(3, -np.inf))
            least = -self._judged(nearest[None], LOOK_NODES)[0, NEARNESS]
            self.reach = SUPPORTED if least <= SUPPORTED else least + 1

    def best(self, aim: int, least_safety: float = -np.inf) -> Floats:
        """In round numbers. If no settings are safe enough, those that come nearest."""
        floors = np.array([-np.inf, least_safety, -self.reach])
        exact = self._best(aim, floors)
        if np.isfinite(least_safety):  # the search's chance is rougher than the one shown, by nearly the same nearby
            rough, shown = (self._judged(exact[None], nodes)[0, SAFETY] for nodes in (CLIMB_NODES, SHOWN_NODES))
            floors[SAFETY] += rough - shown + SAFETY_MARGIN
            exact = self._climbed(exact, aim, floors)
        return self._rounded(exact, aim, floors)

    def _judged(self, settings: Floats, nodes: int = CLIMB_NODES) -> Floats:
        found = merits(self._fit, settings, nodes)
        found[:, NEARNESS] = np.minimum(found[:, NEARNESS], -self.moves.remoteness(settings))
        return found

    def _scattered(self, rows: Floats) -> Floats:
        """The data's own rows, and others at random: through their cloud, and through the box of their ranges."""
        random, count = np.random.default_rng(0), LOOKS // 2
        widest = self.moves.furthest / np.sqrt(max(len(self._axes), 1))
        steps = random.normal(size=(count, len(self._axes))) * random.uniform(0, min(2, widest), (count, 1))
        in_box = random.uniform(self._low, self._high, (count if len(self._axes) < 12 else 0, len(self._low)))
        made = np.vstack([rows.mean(axis=0) + steps @ self._axes, in_box])
        for i in self._switches:
            made[:, i] = random.choice(self._positions(i), len(made))
        own = rows[spread_out(len(rows), ROWS_LOOKED_AT)]
        return np.unique(np.vstack([own, made]).clip(self._low, self._high), axis=0)

    def _positions(self, switch: int) -> Floats:
        each = self._inputs[switch]
        return np.arange(len(each.levels), dtype=float) if each.levels else np.array([each.low, each.high])

    def _best(self, aim: int, floors: Floats) -> Floats:
        left, peaks = self._pool[_ranked(self._merits, aim, floors)], list[Floats]()
        while len(left) and len(peaks) < self._starts:
            checkpoint(STAGE, len(peaks) / self._starts)
            peaks.append(self._climbed(left[0], aim, floors, known=peaks))
            left = left[(np.abs(left - left[0]) > APART * self._ranges).any(axis=1)]
        best = self._first(np.array(peaks), aim, floors)
        for _ in self._switches:  # many factors have more combinations than a look can cover
            switched = self._first(self._with_one_switched(best), aim, floors)
            if (switched == best).all():
                break
            best = self._climbed(switched, aim, floors)
        # What is safest is the surest start for a later search that must be safe.
        self._pool = np.vstack([self._pool, best])
        self._merits = np.vstack([self._merits, self._judged(best[None])])
        return best

    def _with_one_switched(self, settings: Floats) -> Floats:
        places = np.arange(len(settings))
        others = (np.where(places == i, value, settings) for i in self._switches for value in self._positions(i))
        return np.array([settings, *others])

    def _first(self, candidates: Floats, aim: int, floors: Floats) -> Floats:
        return np.array(candidates[_ranked(self._judged(candidates), aim, floors)[0]])

    def _climbed(self, start: Floats, aim: int, floors: Floats, known: Sequence[Floats] = ()) -> Floats:
        """To the nearest peak, by sequential quadratic programming. One prediction gives a point and its slopes."""
        from scipy.optimize import LinearConstraint, minimize

        axes, bound, moving = self._axes, np.isfinite(floors), self._axes.any(axis=0)
        if not len(axes):
            return start
        nudges = np.vstack([np.zeros(len(start)), NUDGE * axes])

        @lru_cache(maxsize=1)
        def measured(*steps: float) -> tuple[Floats, Floats]:
            checkpoint(STAGE)
            found = self._judged(start + np.array(steps) @ axes + nudges)
            return found[0], np.where(found[1:] == HOPELESS, 0, found[1:] - found[0]).T / NUDGE

        def stop_if_known(steps: Floats) -> None:
            if any((np.abs(start + steps @ axes - peak) <= SAME * self._ranges).all() for peak in known):
                raise StopIteration(steps)

        origin, widths = np.zeros(len(axes)), self._ranges[moving] + 1e-300
        height, slopes = measured(*origin)
        scale = max(1, float(np.linalg.norm(slopes[aim])) / 10)
        ends = ((end - start)[moving] / widths for end in (self._low, self._high))
        above_floors = {
            "type": "ineq",
            "fun": lambda steps: (measured(*steps)[0] - floors - SLACK)[bound],
            "jac": lambda steps: measured(*steps)[1][bound],
        }
        try:
            peak = minimize(
                lambda steps: (height - measured(*steps)[0])[aim] / scale,
                origin,
                jac=lambda steps: -measured(*steps)[1][aim] / scale,
                method="SLSQP",
                constraints=[LinearConstraint((axes[:, moving] / widths).T, *ends), *[above_floors][: bound.sum()]],
                callback=stop_if_known,
                options={"maxiter": 60, "ftol": 1e-6},
            ).x
        except StopIteration as stopped:  # SciPy catches it only from 1.17
            peak = stopped.value
        end = (start + np.nan_to_num(peak) @ axes).clip(self._low, self._high)
        shortened = start + np.array([[1], [0.999], [0.99], [0.9], [0]]) * (end - start)  # if it ended just outside
        return self._first(shortened, aim, floors)

    def _rounded(self, exact: Floats, aim: int, floors: Floats) -> Floats:
        """The best of the round settings nearby; or the exact ones, if rounding would leave the data or the floors."""
        random, best = np.random.default_rng(0), exact
        steps = np.array([each.step for each in self._inputs]) * self._axes.any(axis=0)
        # Beside a floor, a good round setting can be some steps away. Among many numbers such a walk would stray.
        for reach in (1.2, 6, 1.2) if np.isinf(self.moves.furthest) else (0.6,):
            checkpoint(STAGE)
            near = np.vstack([best, best + steps * random.uniform(-reach, reach, (NEIGHBOURS, len(best)))])
            for i in np.flatnonzero(steps):
                near[:, i] = self._inputs[i].snapped(near[:, i])
            best = self._first(np.unique(near, axis=0), aim, floors)
        shortfalls = _shortfalls(self._judged(np.array([exact, best])), floors)
        return exact if ((shortfalls[0] == 0) & (shortfalls[1] > 0)).any() else best


def _shortfalls(found: Floats, floors: Floats) -> Floats:
    return np.maximum(floors - found, 0)


def _ranked(found: Floats, aim: int, floors: Floats) -> Indices:
    """Best first. Staying among the data comes before safety, and safety before the aim."""
    short = _shortfalls(found, floors)
    return np.lexsort((-found[:, aim], short[:, SAFETY], short[:, NEARNESS]))
