"""Fox and Monette's generalised variance inflation factor."""

import numpy as np

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.support.arrays import Floats
from mvlr_engine.support.caching import cached


@cached
def generalised_vif(fit: Fit) -> tuple[Floats, Floats]:
    """The GVIF of each term, and the count of its kept columns.

    det V[others] / det V = det V⁻¹[term], so each term needs only two determinants of its own size.
    """
    centred = fit.r_factor[int(fit.design.intercept) :]
    gvif, df = [], []
    for block in fit.design.blocks:
        columns = block.columns.start + np.flatnonzero(fit.unaliased[block.columns])
        df.append(len(columns))
        gvif.append(
            _log_volume(fit.r_inverse[columns].T) + _log_volume(centred[:, columns]) if len(columns) else np.nan
        )
    with np.errstate(over="ignore"):
        return np.exp(np.array(gvif, float)), np.array(df, float)


def _log_volume(columns: Floats) -> float:
    """ln det(AᵀA), without forming the product."""
    return float(2 * np.log(np.abs(np.linalg.qr(columns).R.diagonal())).sum())
