"""Rubin's rules, over a textbook's fit to each completed copy of the data."""

import numpy as np

from tests.engine.expected.textbook import Claim, Textbook, matrix_power

TESTED = 15


class Pooled(Textbook):
    """Its design, and so each term's hypothesis, is that of the first copy."""

    def __init__(self, copies):
        first, self.copies, self.count = copies[0], copies, len(copies)
        super().__init__(first.rows, first.responses, first.terms, **first.options)
        self.b, self.sscp = (np.mean([getattr(each, key) for each in copies], axis=0) for key in ("b", "sscp"))
        self.s = self.sscp / self.df
        self.rows = first.rows.assign(**sum(each.rows[self.numbers] for each in copies) / self.count)

    def claim(self, term=None):
        return self.copies[0].claim(term)

    def between(self, claim):
        """(1 + 1/M)·B."""
        estimates = [claim.gap(each.b).ravel() for each in self.copies]
        return (1 + 1 / self.count) * np.atleast_2d(np.cov(estimates, rowvar=False))

    def covariance(self, claim):
        return np.mean([each.covariance(claim) for each in self.copies], axis=0) + self.between(claim)

    def df_of(self, row):
        """Barnard and Rubin's."""
        claim, complete = Claim(row[None], np.eye(self.m)), np.mean([each.df_of(row) for each in self.copies], axis=0)
        lost = np.diag(self.between(claim)) / np.diag(self.covariance(claim))
        large, observed = (self.count - 1) / lost**2, (complete + 1) / (complete + 3) * complete * (1 - lost)
        return large * observed / (large + observed)

    def test_several(self, claim):
        """The median of the copies' own tests of the pooled gap over √(I + the responses' rise in variance)."""
        by_rows = matrix_power(claim.left @ self.v @ claim.left.T, -0.5)
        by_columns = matrix_power(claim.right.T @ self.sscp @ claim.right, -0.5)
        white, count = Claim(by_rows @ claim.left, claim.right @ by_columns), len(by_columns)
        between = sum(self.between(white._replace(left=row[None])) for row in white.left)
        rise = between / (np.trace(self.copies[0].covariance(white)) / count)
        gap = claim.gap(self.b) @ by_columns @ matrix_power(np.eye(count) + rise, -0.5) @ np.linalg.inv(by_columns)
        tests = [
            each.test(claim._replace(target=claim.left @ each.b @ claim.right - gap)) for each in self.copies[:TESTED]
        ]
        return sorted(tests, key=lambda test: test["p"])[TESTED // 2] | {"wilks": np.nan}

    def new_variance(self, row):
        return np.mean([each.new_variance(row) for each in self.copies], axis=0)
