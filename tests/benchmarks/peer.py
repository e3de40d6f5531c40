"""The core tables by statsmodels' fastest route: arrays, and no formula. Also a whole process, from a CSV file."""

import sys

import numpy as np
import pandas as pd
from statsmodels.multivariate.multivariate_ols import MultivariateLS


def fit(x, y):
    return MultivariateLS(y, x).fit()


def core(x, y, terms=None):
    """`terms` lists each term's columns; by default each column but the first is a term."""
    found, identity = fit(x, y), np.eye(x.shape[1])
    terms = [*(terms or [[j] for j in range(1, x.shape[1])]), slice(1, None)]
    return found.params, found.pvalues, found.cov_resid, found.mv_test([(str(each), identity[each]) for each in terms])


def arrays(frame):
    return np.column_stack([np.ones(len(frame)), frame.filter(regex="^x")]), frame.filter(regex="^y").to_numpy()


if __name__ == "__main__":
    core(*arrays(pd.read_csv(sys.argv[1])))
