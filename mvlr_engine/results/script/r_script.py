"""An R script that reproduces the coefficients and the joint tests from the prepared data.

No name of the user's becomes code: columns get plain ASCII names, and levels are numbered in the data file.
"""

import re
import unicodedata
from collections.abc import Iterable

from mvlr_engine.fitting.design import Design, TermBlock
from mvlr_engine.fitting.fit import Fit
from mvlr_engine.inference.errors.hac import hac_lags
from mvlr_engine.model import parts_of
from mvlr_engine.results.common.fields import free_key
from mvlr_engine.results.script import r_parts
from mvlr_engine.results.summary.record import record_of
from mvlr_engine.results.table import Table, numbers
from mvlr_engine.support.text import one_line

ROW, WEIGHT = "sheet_row", "row_weight"
LONGEST_NAME = 60
RESERVED = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+_)?")


def prepared_data(fit: Fit) -> Table:
    """The rows in use, in time order."""
    rows = fit.sample.positions()[fit.sample.in_time()]
    factors, weights = fit.design.factors, fit.model.weights
    columns = {ROW: fit.data.row_numbers[rows]}
    for name, plain in _plain_names(fit).items():
        columns[plain] = factors[name].codes(rows) + 1 if name in factors else fit.data[name].values[rows]
    if weights is not None:
        columns[WEIGHT] = fit.data[weights].values[rows]
    return Table(tuple(numbers(name, name, values) for name, values in columns.items()), title="the data for R")


def r_script(fit: Fit, data_file: str) -> str:
    model, design, names = fit.model, fit.design, _plain_names(fit)
    renamed = [("Renamed", f"{plain} is “{name}”") for name, plain in names.items() if plain != name]
    record = "\n".join(f"# {heading}: {one_line(text)}" for heading, text in record_of(fit) + renamed)
    factors = (
        f"data${names[name]} <- factor(data${names[name]}, labels = {_vector(factor.levels)})\n"
        for name, factor in design.factors.items()
    )
    robust = model.standard_errors != "classical"
    return "\n".join(
        [
            r_parts.DATA.format(record=record, file=_string(data_file), factors="".join(factors)),
            r_parts.CODING,
            r_parts.MODEL.format(
                terms=",".join(f"\n  {_term(block, design, names)}" for block in design.blocks),
                intercept=str(model.intercept).upper(),
                responses=_vector(names[name] for name in fit.responses),
                weights=f"data${WEIGHT}" if model.weights else "1",
            ),
            r_parts.COVARIANCE[model.standard_errors].format(lags=hac_lags(fit.n)),
            r_parts.COEFFICIENTS.format(confidence=model.confidence),
            r_parts.COMPARED_WITH[model.sum_of_squares].format(containing=_containing(design)),
            r_parts.JOINT_TESTS,
            *[r_parts.ROBUST_TESTS] * robust,
        ]
    )


def _plain_names(fit: Fit) -> dict[str, str]:
    names: dict[str, str] = {}
    for place, name in enumerate((*fit.responses, *fit.design.predictors), 1):
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        plain = re.sub(r"[^A-Za-z0-9_.]+", "_", letters).strip("_.")[:LONGEST_NAME] or f"column{place}"
        plain = plain if plain[0].isalpha() and not RESERVED.fullmatch(plain) else f"v_{plain}"
        names[name] = free_key(plain, [ROW, WEIGHT, *names.values()])
    return names


def _term(block: TermBlock, design: Design, names: dict[str, str]) -> str:
    labels, columns = [], []
    for name, power in parts_of(block.term).items():
        label = names[name] if power == 1 else f"{names[name]}^{power}"
        labels.append(label)
        if (factor := design.factors.get(name)) is None:
            columns.append(f'cbind("{label}" = data${label})')
        elif len(block.levels[name]) == len(factor.levels):
            columns.append(f'dummies("{label}")')
        else:
            columns.append(f'coding("{label}", reference = {factor.reference + 1})')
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
