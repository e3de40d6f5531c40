"""Intervals as a paper prints them: [low, high]."""

from dataclasses import replace
from itertools import chain, groupby, pairwise, starmap

from mvlr_engine.export.report.printed_table import UNBROKEN_SPACE, Grid, GridColumn, on_the_point

MOST_BESIDE = 2


def with_intervals(grid: Grid) -> Grid:
    """Each takes one column. With many models there is no room for that, so it goes on a line beneath its estimate."""
    if grid[-1].spanner and sum(starmap(_are_ends, pairwise(grid))) > MOST_BESIDE:
        return _beneath(grid)
    joined: Grid = []
    for column in grid:
        if joined and _are_ends(joined[-1], column):
            joined[-1] = _interval(joined[-1], column)
        else:
            joined.append(column)
    return joined


def _are_ends(low: GridColumn, high: GridColumn) -> bool:
    return low.numeric and "% " in low.heading and high.heading == f"{low.heading.removesuffix(' low')} high"


def _interval(low: GridColumn, high: GridColumn) -> GridColumn:
    kind = low.heading.removesuffix(" low")
    cells = [UNBROKEN_SPACE.join(ends).strip() for ends in zip(*_bracketed(low, high), strict=True)]
    return replace(low, heading=f"{kind} {'CI' if kind.endswith('%') else 'interval'}", cells=cells)


def _bracketed(low: GridColumn, high: GridColumn) -> tuple[list[str], list[str]]:
    return [cell and f"[{cell.strip()}," for cell in low.cells], [cell and f"{cell.strip()}]" for cell in high.cells]


def _beneath(grid: Grid) -> Grid:
    """The two ends stand under the first two columns of their model."""
    pairs: list[tuple[GridColumn, list[str]]] = []
    blank = [""] * len(grid[0].cells)
    for spanner, group in groupby(grid, lambda column: column.spanner):
        columns = list(group)
        under = [blank] * len(columns)
        if not pairs:
            under[0] = columns[0].cells  # the group's name, which is printed only on its first row
        at = next((i for i in range(2, len(columns) - 1) if _are_ends(*columns[i : i + 2])), None)
        if spanner and at:
            low, high = columns.pop(at), columns.pop(at)
            under[:2] = _bracketed(low, high)
            columns[0] = replace(columns[0], heading=f"{columns[0].heading} [{_interval(low, high).heading}]")
        pairs += zip(columns, under, strict=False)
    has_line = [any(cells) for cells in zip(*(under for _, under in pairs[1:]), strict=True)]
    kept = [row for row, has in enumerate(chain(*((True, each) for each in has_line))) if has]

    def interleaved(column: GridColumn, under: list[str]) -> GridColumn:
        both = list(chain(*zip(column.cells, under, strict=True)))
        cells = [both[row] for row in kept]
        cells = on_the_point([cell.strip() for cell in cells]) if column.numeric else cells
        return replace(column, cells=cells, bold=[column.bold[row // 2] and not row % 2 for row in kept])

    return [interleaved(*pair) for pair in pairs]
