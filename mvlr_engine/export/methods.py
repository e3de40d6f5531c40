"""A draft of the methods and results, for the user to edit."""

from mvlr_engine.analysis import Analysis
from mvlr_engine.results.summary import headline


def methods_and_results(analysis: Analysis) -> list[str]:
    return list(headline(analysis.fit).sentences)
