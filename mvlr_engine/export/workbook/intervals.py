"""The formulas for the half-width of each prediction interval."""

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from mvlr_engine.export.workbook.pad import Cell, Pad, span
from mvlr_engine.results.handover.margins import Margins
from mvlr_engine.support.arrays import Floats


def margins(
    pad: Pad, how: Margins, responses: Sequence[str], directions: list[Cell], leverage: Cell, weight: Cell
) -> list[Cell]:
    """t·√(the variance of the mean + that of a new observation about it)."""
    form, half_widths = how.form, []
    lines = [(f"Direction {place}", each) for place, each in enumerate(directions, 1)]
    df = _df_of_mean(pad, form.df.trace, form.df.root, directions) if form.df else None
    pad.heading("The multiplier t")
    multipliers = span(pad.constants(*how.multipliers))
    t = pad.line("For the most degrees of freedom" if df else "t", f"INDEX({multipliers},1)", how.multipliers[0])
    for j, name in enumerate(responses):
        pad.heading(f"The interval of response {j + 1}", [name])
        factor, squares = Cell("1", 1.0), None
        if form.roots is not None:
            trend = np.zeros(len(lines)) if form.trends is None else form.trends[:, j]
            *roots, log = pad.times(lines, np.c_[form.roots[j], trend])[2]
            squares = Cell(f"SUMSQ({span(roots)})", np.square(span(roots).value).sum())
            bound = how.widest
            factor = Cell(f"EXP(MAX(-{bound},MIN({bound},{log})))", math.exp(np.clip(log.value, -bound, bound)))
        (scale,) = pad.constants(form.scales[j])
        spread = pad.line("The spread of a new result", f"{scale}*{factor}", scale.value * factor.value)
        mean = pad.line(
            "The variance of the mean", *squares or (f"{leverage}*{spread}^2", leverage.value * spread.value**2)
        )
        formula, value = f"{mean}+{spread}^2/{weight}", mean.value + spread.value**2 / weight.value
        total = pad.line("The variance of a new result", formula, value)
        if df:
            share = pad.line("The mean's share", f"{mean}/{total}", mean.value / total.value)
            t = _multiplier(pad, multipliers, share, df, how.df)
        half_widths.append(pad.line("Half the interval", f"{t}*SQRT({total})", t.value * math.sqrt(total.value)))
    return half_widths


def _df_of_mean(pad: Pad, trace: Floats, root: Floats, directions: list[Cell]) -> Cell:
    pad.heading("Satterthwaite's degrees of freedom")
    pairs = combinations_with_replacement(enumerate(directions, 1), 2)
    lines = [(f"Directions {i} × {j}", Cell(f"{a}*{b}", a.value * b.value)) for (i, a), (j, b) in pairs]
    total, *parts = pad.times(lines, np.c_[trace, root])[2]
    value = total.value**2 / np.square(span(parts).value).sum()
    return pad.line("Of the mean", f"{total}^2/SUMSQ({span(parts)})", value)


def _multiplier(pad: Pad, multipliers: Cell, share: Cell, df: Cell, residual_df: float) -> Cell:
    """From a table, as `coarse_df` rounds. TINV would drop the fraction of a degree of freedom."""
    steps, (residual,) = len(multipliers.value), pad.constants(residual_df)
    formula = f"MIN({steps},ROUNDUP({steps}*SQRT({share}/{df}+(1-{share})/{residual}),0))"
    inverse = share.value / df.value + (1 - share.value) / residual_df
    step = pad.line("The place of its t in the table", formula, np.minimum(steps, np.ceil(steps * np.sqrt(inverse))))
    value = multipliers.value[int(step.value) - 1] if step.value > 0 else np.nan
    return pad.line("t", f"INDEX({multipliers},{step})", value)
