"""The tests of the assumptions, each from its definition. Each function gives rows of the table of all tests."""

import numpy as np
import statsmodels.api as sm
from scipy import integrate, linalg, stats
from statsmodels.stats.diagnostic import acorr_ljungbox
from statsmodels.stats.stattools import durbin_watson

from tests.engine.expected.textbook import correlation_of, f_test, rao, residuals_of


def row(test, response=None, statistic=np.nan, p=np.nan, df1=np.nan, df2=np.nan, lags=np.nan, raw=np.nan):
    keys = {"test": test, "response": response}
    return keys | {"statistic": statistic, "p": p, "df1": df1, "df2": df2, "lags": lags, "raw": raw}


def chi2_row(test, response, statistic, df, **more):
    return row(test, response, statistic, stats.chi2.sf(statistic, df), df, **more)


def f_row(test, response, result, **more):
    return row(test, response, result["f"], result["p"], result["df1"], result["df2"], **more)


def centred(values):
    return values - values.mean(axis=0)


def durbin_watson_p(book, d):
    """Two-sided: by Imhof's integral under 100 rows, and otherwise normal with the exact mean and variance."""
    steps = np.diff(linalg.null_space((book.root_w * book.x)[book.in_time].T), axis=0)
    mu = np.linalg.eigvalsh(steps.T @ steps)
    if book.n >= 100:
        variance = 2 * np.sum(centred(mu) ** 2) / (book.df * (book.df + 2))
        return 2 * stats.norm.sf(abs(d - mu.mean()) / np.sqrt(variance))

    def imhof(u):
        return np.sin(np.arctan((mu - d) * u).sum() / 2) / (u * np.prod((1 + ((mu - d) * u) ** 2) ** 0.25))

    below = 0.5 - integrate.quad(imhof, 0, np.inf, epsabs=1e-10)[0] / np.pi
    return 2 * min(below, 1 - below)


def independence(book):
    n, m, r, x = book.n, book.m, book.r[book.in_time], (book.root_w * book.x)[book.in_time]
    h, g = max(1, min(10, n // 5)), max(1, min(4, book.df // (4 * m)))
    for response, own in zip(book.responses, r.T, strict=True):
        yield row("durbin_watson", response, durbin_watson(own), durbin_watson_p(book, durbin_watson(own)))
        yield chi2_row("ljung_box", response, acorr_ljungbox(own, [h]).lb_stat[h], h, lags=h)

    left = residuals_of(r, np.hstack([x, *(np.eye(n, k=-lag) @ r for lag in range(1, g + 1))]))
    wilks = np.linalg.det(left.T @ left) / np.linalg.det(book.sscp)
    yield f_row("breusch_godfrey", None, rao(wilks, m, m * g, book.df - m * g), lags=g, raw=wilks)

    c = [centred(r)[lag:].T @ centred(r)[: n - lag] / n for lag in range(h + 1)]
    inverse = np.linalg.inv(c[0])
    hosking = n**2 * sum(np.trace(c[lag].T @ inverse @ c[lag] @ inverse) / (n - lag) for lag in range(1, h + 1))
    yield chi2_row("hosking", None, hosking, m * m * h, lags=h)


def normality(book):
    n, m, c = book.n, book.m, centred(book.r)
    for response, own in zip(book.responses, book.r.T, strict=True):
        yield row("shapiro_wilk", response, *stats.shapiro(own))
        yield chi2_row("jarque_bera", response, stats.jarque_bera(own).statistic, 2)
    g = c @ np.linalg.inv(c.T @ c / n) @ c.T
    b1, b2 = np.mean(g**3), np.mean(np.diag(g) ** 2)
    z = (b2 - m * (m + 2)) / np.sqrt(8 * m * (m + 2) / n)
    yield chi2_row("mardia_skewness", None, n * b1 / 6, m * (m + 1) * (m + 2) / 6, raw=b1)
    yield row("mardia_kurtosis", None, z, 2 * stats.norm.sf(abs(z)), raw=b2)


def equal_spread(book):
    n, z = book.n, linalg.orth(centred(book.x), 1e-9)
    for response, own, fitted in zip(book.responses, book.r.T, book.fitted.T, strict=True):
        yield chi2_row("breusch_pagan", response, n * sm.OLS(own**2, sm.add_constant(z)).fit().rsquared, z.shape[1])
        against = {"fitted": fitted, "extremes": np.abs(centred(fitted)), "order": np.argsort(book.in_time)}
        for name, values in against.items():
            r = np.corrcoef(values, own**2)[0, 1]
            yield chi2_row(f"spread_with_{name}", response, n * r**2, 1, raw=r)
    products = centred(np.column_stack([book.r[:, i] * book.r[:, j] for i in range(book.m) for j in range(i + 1)]))
    statistic = n * np.sum(np.cos(linalg.subspace_angles(z, products)) ** 2)
    yield chi2_row("breusch_pagan_multivariate", None, statistic, products.shape[1] * z.shape[1])
    if not book.levels:
        yield from (row("box_m"), row("levene"))
        return
    cells = [book.r[rows] for rows in book.rows.groupby(list(book.levels)).indices.values()]
    yield box_m(book, cells)
    for j, response in enumerate(book.responses):
        yield row("levene", response, *stats.levene(*(cell[:, j] for cell in cells)), len(cells) - 1, n - len(cells))


def box_m(book, cells):
    """With covariates, the cells share the residual degrees of freedom in proportion."""
    m = book.m
    df, covariances = (
        np.array([len(cell) - 1 for cell in cells]),
        np.array([np.atleast_2d(np.cov(cell.T)) for cell in cells]),
    )
    df = df * min(book.df / df.sum(), 1) if book.numbers else df
    pooled = np.average(covariances, axis=0, weights=df)
    raw = df.sum() * np.log(np.linalg.det(pooled)) - df @ np.log(np.linalg.det(covariances))
    correction = (np.sum(1 / df) - 1 / df.sum()) * (2 * m**2 + 3 * m - 1) / (6 * (m + 1) * (len(cells) - 1))
    return chi2_row("box_m", None, raw * (1 - correction), (len(cells) - 1) * m * (m + 1) / 2, raw=raw)


def linearity(book):
    def adding(test, j, curves):
        wider = book.root_w * np.column_stack([book.x, *curves])
        q = np.linalg.matrix_rank(wider, rtol=1e-10) - book.k
        if not q:
            return row(test, book.responses[j])
        left = np.sum(residuals_of(book.r[:, j], wider) ** 2)
        return f_row(test, book.responses[j], f_test((book.sscp[j, j] / left - 1) * (book.df - q) / q, q, book.df - q))

    for j, fitted in enumerate(book.fitted.T):
        scaled = (fitted - book.intercept * fitted.mean()) / fitted.std()
        yield adding("reset", j, [scaled**2, scaled**3])
        for name in book.numbers:
            if [name, name] not in book.terms:
                yield adding(f"Adding {name}²: F", j, [book.rows[name] ** 2])


def diagonal_sigma(book):
    m, r = book.m, correlation_of(book.s)
    statistics = {
        "breusch_pagan_diagonal": book.n * sum(r[i, j] ** 2 for i in range(m) for j in range(i)),
        "bartlett_sphericity": -(book.df - (2 * m + 5) / 6) * np.log(np.linalg.det(r)),
    }
    for test, statistic in statistics.items():
        yield chi2_row(test, None, statistic, m * (m - 1) / 2) if m > 1 else row(test)
