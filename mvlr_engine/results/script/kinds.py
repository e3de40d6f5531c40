"""The R text of each kind of errors, under its name."""

from mvlr_engine.results.script.r_classical import AS_CLASSICAL, AS_THEY_ARE, CLASSICAL, FOUR_STATISTICS, ROOTS
from mvlr_engine.results.script.r_model import ONE_FIT
from mvlr_engine.results.script.r_pooling import POOLED_FIT
from mvlr_engine.results.script.r_sandwich import BOOTSTRAP, CLUSTERED, HAC, HC3, LEVERAGE, SATTERTHWAITE, UNITS
from mvlr_engine.results.script.r_series import AUTOREGRESSION, FILTERED, FILTERED_HC3, GLS
from mvlr_engine.results.script.r_sign_flip import FLIPPING_UNITS, SIGN_FLIP
from mvlr_engine.results.script.r_tables import COEFFICIENTS, JOINT_TESTS

_FLIPPING = (LEVERAGE, UNITS, SIGN_FLIP, FLIPPING_UNITS)
_TABLES = (COEFFICIENTS, JOINT_TESTS)
_BESIDE_CLASSICAL = (ONE_FIT, *_TABLES, ROOTS, FOUR_STATISTICS + AS_CLASSICAL)

R_TEXT: dict[str, tuple[str, ...]] = {
    "classical": (ROOTS, CLASSICAL, ONE_FIT, *_TABLES, FOUR_STATISTICS + AS_THEY_ARE),
    "HC3": (*_FLIPPING, SATTERTHWAITE, HC3, *_BESIDE_CLASSICAL),
    "cluster-robust": (*_FLIPPING, CLUSTERED, *_BESIDE_CLASSICAL),
    "bootstrap": (*_FLIPPING, SATTERTHWAITE, BOOTSTRAP, *_BESIDE_CLASSICAL),
    "HAC": (LEVERAGE, UNITS, HAC, *_BESIDE_CLASSICAL),
    "autoregressive": (GLS, FILTERED, ONE_FIT, *_TABLES, AUTOREGRESSION),
    "autoregressive HC3": (GLS, LEVERAGE, SIGN_FLIP, FILTERED_HC3, ONE_FIT, *_TABLES, AUTOREGRESSION),
    "pooled": (ROOTS, CLASSICAL, POOLED_FIT, *_TABLES),
    "pooled HC3": (*_FLIPPING, SATTERTHWAITE, HC3, POOLED_FIT, *_TABLES),
    "pooled cluster-robust": (*_FLIPPING, CLUSTERED, POOLED_FIT, *_TABLES),
}
