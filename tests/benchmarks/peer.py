"""The core tables by statsmodels' fastest route. Run as a script, it is a whole process that starts from a CSV file.

That route is MANOVA on arrays, with the estimates taken from a private attribute. MultivariateLS, the public way to
get them, does the same fit and then builds the covariance of all the coefficients.
"""

import sys

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.multivariate.manova import MANOVA


def fit(x, y):
    return MANOVA(y, x, hasconst=True)


def core(x, y, terms=None):
    """`terms` lists each term's columns; by default each column but the first is a term."""
    found, identity = fit(x, y), np.eye(x.shape[1])
    estimates, df, unscaled, sscp = found._fittedmod
    t = estimates / np.sqrt(np.outer(unscaled.diagonal(), sscp.diagonal() / df))
    terms = [*(terms or [[j] for j in range(1, x.shape[1])]), slice(1, None)]
    return 2 * stats.t.sf(np.abs(t), df), found.mv_test([(str(each), identity[each]) for each in terms])


def arrays(frame):
    return np.column_stack([np.ones(len(frame)), frame.filter(regex="^x")]), frame.filter(regex="^y").to_numpy()


if __name__ == "__main__":
    core(*arrays(pd.read_csv(sys.argv[1], engine=sys.argv[2])))
