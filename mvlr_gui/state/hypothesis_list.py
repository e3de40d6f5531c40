"""Adding to and removing from the model's hypotheses."""

from dataclasses import replace

from mvlr_engine.model import Hypothesis
from mvlr_gui.state.document import Document


def add_hypothesis(document: Document, hypothesis: Hypothesis) -> None:
    """Its name is its key in the results, so a name in use gets a number."""
    existing = document.model.hypotheses
    if hypothesis in existing:
        return
    taken = {each.name for each in existing}
    names = (hypothesis.name, *(f"{hypothesis.name} ({i})" for i in range(2, len(taken) + 2)))
    named = replace(hypothesis, name=next(name for name in names if name not in taken))
    document.set_option("Add a hypothesis", hypotheses=[*existing, named])


def remove_hypothesis(document: Document, hypothesis: Hypothesis) -> None:
    document.set_option(
        "Remove a hypothesis", hypotheses=[each for each in document.model.hypotheses if each != hypothesis]
    )
