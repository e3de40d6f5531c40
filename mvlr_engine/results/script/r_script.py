"""An R script that reproduces the coefficients and the joint tests from the prepared data.

No text of the user's becomes code: it is a plain name, an escaped string, or one line of a comment.
"""

import re
from collections.abc import Iterable

from mvlr_engine.fitting.design import Design, TermBlock
from mvlr_engine.fitting.estimators.autoregressive import Autoregressive
from mvlr_engine.fitting.estimators.pls import PartialLeastSquares
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.errors.choice import errors_of
from mvlr_engine.model import parts_of
from mvlr_engine.results.script import r_arrangement, r_model
from mvlr_engine.results.script.data_file import plain_names
from mvlr_engine.results.script.kinds import R_TEXT
from mvlr_engine.results.script.r_pls import PLS
from mvlr_engine.results.summary.record import record_of
from mvlr_engine.support.text import one_line


def r_script(fit: Fit, data_file: str) -> str:
    design, names = fit.design, plain_names(fit)
    renamed = [("Renamed", f"{plain} is “{name}”") for name, plain in names.items() if plain != name]
    record = "\n".join(f"# {heading}: {one_line(text)}" for heading, text in record_of(fit) + renamed)
    factors = (
        f"data${names[name]} <- factor(data${names[name]}, labels = {_vector(factor.levels)})\n"
        for name, factor in design.factors.items()
    )
    tested = (
        r_model.LEAST_SQUARES,
        r_model.TESTED_AFTER[fit.model.sum_of_squares].format(containing=_containing(design)),
        r_model.HYPOTHESES,
    )
    fitting = [*tested, *R_TEXT[errors_of(fit).name], *_blocks_and_repeats(fit, names)] if fit.is_tested else [PLS]
    return "\n".join(
        [
            r_model.READING.format(
                what="joint tests" if fit.is_tested else "cross-validation",
                record=record,
                file=_string(data_file),
                factors="".join(factors),
            ),
            r_model.SETTINGS.format(
                terms=",".join(f"\n  {_term(block, design, names)}" for block in design.blocks),
                settings="\n".join(f"{name} <- {value}" for name, value in _settings(fit, names).items()),
            ),
            r_model.CODING,
            *fitting,
        ]
    )


def _blocks_and_repeats(fit: Fit, names: dict[str, str]) -> list[str]:
    model, texts = fit.model, []
    if (model.blocks or model.within) and not errors_of(fit).is_classical:
        return [r_arrangement.NOT_REPRODUCED]
    if model.blocks:
        texts.append(f"block_sizes <- c({', '.join(map(str, model.blocks))})\n{r_arrangement.BLOCKS}")
    if model.within and model.intercept and fit.df:
        held = {
            names[name]: "0" if model.test_at == "zero" else f"mean(data${names[name]})"
            for name in fit.design.predictors
            if name not in fit.design.factors
        }
        by_group = r_arrangement.MEAN_OF_GROUPS.format(names=_vector(held), values=", ".join(held.values()))
        levels = ", ".join(map(_vector, model.within.values()))
        texts += [
            f"repeated <- setNames(list({levels}), {_vector(model.within)})",
            by_group if model.sum_of_squares == "III" else r_arrangement.MEAN_OF_SUBJECTS,
            r_arrangement.REPEATED,
        ]
    return texts


def _settings(fit: Fit, names: dict[str, str]) -> dict[str, str]:
    settings = {
        "intercept": str(fit.model.intercept).upper(),
        "responses": _vector(names[name] for name in fit.responses),
        "confidence": str(fit.model.confidence),
    }
    centres = ", ".join(f"{names[name]} = {centre!r}" for name, centre in fit.design.centres.items())
    settings["centres"] = f"c({centres})  # the means, at which terms are tested" if centres else "NULL"
    tested = fit.design.for_sequence() if fit.model.sum_of_squares == "I" else fit.design
    settings["tested_at_zero"] = _vector(names[name] for name in fit.design.centres if name not in tested.centres)
    if isinstance(fit, Autoregressive):
        settings["orders"] = f"c({', '.join(map(str, fit.orders))})"
    if isinstance(fit, PartialLeastSquares):
        settings["scaled"], settings["components"] = str(fit.model.scale).upper(), str(len(fit.components))
        settings["tried"] = str(len(fit.validation.squared_errors) - 1)
    return settings


def _term(block: TermBlock, design: Design, names: dict[str, str]) -> str:
    labels, columns = [], []
    for name, power in parts_of(block.term).items():
        label = names[name] if power == 1 else f"{names[name]}^{power}"
        labels.append(label)
        if (factor := design.factors.get(name)) is None:
            column = f"data${names[name]}"
            number = f'({column} - centre[["{names[name]}"]])' if name in block.centres else column
            columns.append(f'cbind("{label}" = {number}{"" if power == 1 else f"^{power}"})')
        elif len(block.levels[name]) == len(factor.levels):
            columns.append(f'dummies(data, "{label}")')
        else:
            columns.append(f'coding(data, "{label}", reference = {factor.reference + 1})')
    product = columns[0] if len(columns) == 1 else f"Reduce(times, list({', '.join(columns)}))"
    return f'"{":".join(labels)}" = {product}'


def _containing(design: Design) -> str:
    products = [(place, block) for place, block in enumerate(design.blocks, 1) if len(set(block.term)) > 1]
    places = ([str(place) for place, other in products if other.contains(block)] for block in design.blocks)
    return ", ".join(f"c({', '.join(each)})" for each in places)


def _vector(texts: Iterable[str]) -> str:
    """An item a line when there are many, since R's console cuts long lines."""
    items = list(map(_string, texts))
    return "c({})".format((", " if sum(map(len, items)) < 80 else ",\n  ").join(items))


def _string(text: str) -> str:
    """In ASCII, so that it reads alike in every locale. R's strings cannot hold a null."""

    def escaped(match: re.Match[str]) -> str:
        return f"\\{match[0]}" if match[0] in '"\\' else f"\\U{{{ord(match[0]) or ord('␀'):x}}}"

    return '"{}"'.format(re.sub(r'["\\]|[^ -~]', escaped, text))
