"""LaTeX, with booktabs tables."""

from textwrap import wrap

from mvlr_engine.export.report.contents import Exhibit, Heading, Part, Report, table_report
from mvlr_engine.export.report.printed_table import (
    GUTTER,
    PAGE_WIDTH,
    Grid,
    GridColumn,
    page_parts,
    rows_of,
    shrinkage,
    spanners,
)
from mvlr_engine.export.writers.latex_letters import defining_letters, encodings, escaped, font_packages
from mvlr_engine.results.table import Table

MOST_FLOAT_ROWS = 40
PREAMBLE = r"""\usepackage[textwidth=6.5in,vmargin=1in]{geometry}
\usepackage{booktabs,longtable}
\setlength{\LTcapwidth}{\textwidth}
\setlength{\LTpre}{2\bigskipamount}\setlength{\LTpost}{0pt}
\begin{document}"""


def latex(table: Table) -> str:
    return render(table_report(table))


def render(report: Report) -> str:
    body = "\n\n".join(filter(None, (_part(part, floats=not report.whole) for part in report.parts)))
    if not report.whole:
        needs = (f"% and, in pdfLaTeX, \\usepackage[{name},T1]{{fontenc}}\n" for name in encodings(body))
        packages = "booktabs,longtable" if "{longtable}" in body else "booktabs"
        return f"% Needs \\usepackage{{{packages}}}\n{''.join(needs)}{defining_letters(body)}\n"
    body = f"{{\\Large\\noindent {escaped(report.title)}\\par}}\n\n{body}"
    opening = f"\\documentclass[a4paper]{{article}}\n{font_packages(body)}\n{PREAMBLE}"
    return f"{opening}\n\n{defining_letters(body)}\n\n\\end{{document}}\n"


def _part(part: Part, floats: bool) -> str:
    if isinstance(part, str):
        return escaped(part)
    if isinstance(part, Heading):
        return f"\\section*{{{escaped(part.text)}}}"
    if isinstance(part.body, bytes):
        return ""
    grids = page_parts(part.body)
    if floats and len(grids) * (len(part.body[0].cells) + 2) <= MOST_FLOAT_ROWS:
        tabulars = (f"\\begin{{tabular}}{_columns(g)}\n{_head(g)}\n{_rows(g)}\n\\end{{tabular}}" for g in grids)
        body = "\n\\par\\medskip\n".join(tabulars)
        return f"\\begin{{table}}[htbp]\n\\centering\n{_caption(part)}\n{_small(body, part)}\n\\end{{table}}"
    # Each longtable takes a number, so the later parts of a wide table give theirs back.
    openings = [f"{_caption(part)}\\\\\n" if part.title else "", *[""] * (len(grids) - 1)]
    tables = (
        f"\\begin{{longtable}}{_columns(g)}\n{opening}{_head(g)}\n\\endfirsthead\n{_head(g)}\n\\endhead\n"
        f"{_rows(g)}\n\\end{{longtable}}" + ("" if opening else "\\addtocounter{table}{-1}")
        for g, opening in zip(grids, openings, strict=True)
    )
    return _small("\n".join(tables), part)


def _caption(exhibit: Exhibit) -> str:
    return f"\\caption{{{escaped(exhibit.title)}}}"


def _small(body: str, exhibit: Exhibit) -> str:
    words = escaped(f"{exhibit.lead} {exhibit.note}".strip())
    note = f"\n\\par\\smallskip\\raggedright\\noindent\\textit{{Note.}} {words}\\par" if words else ""
    is_wide = not isinstance(exhibit.body, bytes) and min(map(shrinkage, page_parts(exhibit.body))) < 0.9
    size = "scriptsize" if is_wide else "footnotesize"
    return f"{{\\{size}\\setlength{{\\tabcolsep}}{{4pt}}\n{body}{note}}}"


def _columns(grid: Grid) -> str:
    def kind(column: GridColumn) -> str:
        wraps = column.widest_cell + GUTTER > column.width
        return (
            "r" if column.numeric else f"p{{{(column.width - GUTTER) / PAGE_WIDTH:.2f}\\linewidth}}" if wraps else "l"
        )

    return f"{{{''.join(map(kind, grid))}}}"


def _head(grid: Grid) -> str:
    def heading(column: GridColumn) -> str:
        lines = r"\\".join(map(escaped, wrap(column.heading, round(column.width - GUTTER / 2), break_long_words=False)))
        stacked = f"\\shortstack[{'r' if column.numeric else 'l'}]{{{lines}}}" if "\\\\" in lines else lines
        return f"\\textit{{{stacked}}}" if column.italic else stacked

    upper = " & ".join(f"\\multicolumn{{{len(group)}}}{{c}}{{{escaped(text)}}}" for text, group in spanners(grid))
    upper = upper and f"{upper} \\\\\n"
    return f"\\toprule\n{upper}{{}}{' & '.join(map(heading, grid))} \\\\\n\\midrule"


def _rows(grid: Grid) -> str:
    rows = (
        " & ".join(f"\\textbf{{{escaped(text)}}}" if bold else escaped(text) for _, text, bold in row)
        for row in rows_of(grid)
    )
    return "".join(f"{row} \\\\\n" for row in rows) + "\\bottomrule"
