"""A report as a Word document, with real styles, so that the user can restyle it at a stroke."""

import io
from datetime import UTC, datetime
from html import escape
from typing import Any, BinaryIO

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Inches, Mm, Pt, RGBColor

from mvlr_engine.export.report.contents import Exhibit, Heading, Report
from mvlr_engine.export.report.printed_table import (
    PAGE_WIDTH,
    Grid,
    keeps_with_next,
    page_parts,
    rows_of,
    shrinkage,
    spanners,
)
from mvlr_engine.results.summary.record import PROGRAM
from mvlr_engine.support.progress import checkpoint

FONT = "Times New Roman"
TEXT_WIDTH, TALLEST_PICTURE = Inches(6.5), Inches(8)
STYLES = {
    # name: size, and the space before and after, in points; whether it keeps with what follows
    "Normal": (11, 0, 8, False),
    "Title": (18, 0, 12, True),
    "Heading 1": (14, 20, 4, True),
    "Caption": (11, 10, 4, True),
    "Lead": (10, 0, 4, True),
    "Cell": (9, 1, 1, False),
    "Note": (9, 4, 4, False),
}
COMPACT = {"Normal": (11, 0, 6, False), "Title": (18, 0, 0, True), "Heading 1": (14, 12, 4, True)}
_RULE = 'w:val="single" w:sz="6" w:space="0" w:color="000000"'
_W = nsdecls("w")


def write_docx(report: Report, stream: BinaryIO) -> None:
    document = _blank(report.title, report.is_compact)
    if report.whole:
        document.add_paragraph(report.title, "Title")
    for done, part in enumerate(report.parts):
        checkpoint("Writing the document", done / len(report.parts))
        if isinstance(part, Exhibit):
            _add_exhibit(document, part)
        elif isinstance(part, Heading):
            document.add_paragraph(part.text, "Heading 1").paragraph_format.page_break_before = part.starts_page or None
        else:
            document.add_paragraph(part)
    whole = io.BytesIO()  # python-docx leaves its archive open if a write fails
    document.save(whole)
    stream.write(whole.getbuffer())


def _blank(title: str, is_compact: bool) -> Any:
    document: Any = docx.Document()
    properties, page = document.core_properties, document.sections[0]
    properties.title, properties.author, properties.comments = title[:255], "", f"Written by {PROGRAM}"
    properties.created = properties.modified = datetime.now(UTC)
    (mode,) = document.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']")
    mode.set(qn("w:val"), "15")  # the template is Word 2010's, which later ones open in compatibility mode
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = (page.page_width - TEXT_WIDTH) // 2
    page.top_margin = page.bottom_margin = Mm(22)
    for name, (size, before, after, keeps) in (STYLES | (COMPACT if is_compact else {})).items():
        known = name in document.styles
        style = document.styles[name] if known else document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr"):  # the template's colours, fonts and rules
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size, style.font.color.rgb = FONT, Pt(size), RGBColor(0, 0, 0)
        style.font.bold = name in ("Title", "Heading 1")
        layout = style.paragraph_format
        layout.space_before, layout.space_after, layout.keep_with_next = Pt(before), Pt(after), keeps
        layout.line_spacing = 1.15 if name == "Normal" and not is_compact else 1
    footer = page.footer.paragraphs[0]
    footer.style, footer.alignment = "Note", WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(parse_xml(f'<w:fldSimple {_W} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
    return document


def _add_exhibit(document: Any, exhibit: Exhibit) -> None:
    if exhibit.title or exhibit.label:
        caption = document.add_paragraph(style="Caption")
        if exhibit.label:
            caption.add_run(f"{exhibit.label}\n").bold = True
        caption.add_run(exhibit.title).italic = True
    if exhibit.lead:
        document.add_paragraph(exhibit.lead, "Lead")
    if isinstance(exhibit.body, bytes):
        picture = document.add_paragraph(style="Lead").add_run().add_picture(io.BytesIO(exhibit.body), TEXT_WIDTH)
        if picture.height > TALLEST_PICTURE:
            picture.width, picture.height = picture.width * TALLEST_PICTURE // picture.height, TALLEST_PICTURE
        picture._inline.attrib.update({"distL": "0", "distR": "0"})  # or LibreOffice adds a margin
        picture._inline.docPr.set("descr", exhibit.title)
    else:
        for place, grid in enumerate(page_parts(exhibit.body)):
            if place:
                document.add_paragraph(style="Cell")  # or Word would join the two tables
            _add_table(document, grid)
    note = document.add_paragraph(style="Note")
    if exhibit.note:
        note.add_run("Note. ").italic = True
        note.add_run(exhibit.note)


def _add_table(document: Any, grid: Grid) -> None:
    """As XML, a row at a time: python-docx's own cells take time that grows with the square of the table."""
    scale = shrinkage(grid) * TEXT_WIDTH.twips / PAGE_WIDTH
    half_points, margin = int(2 * STYLES["Cell"][0] * shrinkage(grid)), round(75 * shrinkage(grid))
    size = f'<w:sz w:val="{half_points}"/>' if shrinkage(grid) < 1 else ""
    columns = "".join(f'<w:gridCol w:w="{column.width * scale:.0f}"/>' for column in grid)
    table = parse_xml(
        f'<w:tbl {_W}><w:tblPr><w:tblW w:w="{TEXT_WIDTH.twips}" w:type="dxa"/>'
        f'<w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders><w:tblLayout w:type="fixed"/>'
        f'<w:tblCellMar><w:left w:w="{margin}" w:type="dxa"/><w:right w:w="{margin}" w:type="dxa"/></w:tblCellMar>'
        f"</w:tblPr><w:tblGrid>{columns}</w:tblGrid></w:tbl>"
    )
    document.element.body.sectPr.addprevious(table)

    def cell(under: Grid, text: str, emphasis: str, keeps: bool, frame: str = "") -> str:
        width, side = scale * sum(column.width for column in under), "right" if under[0].numeric else "left"
        span, side = (f'<w:gridSpan w:val="{len(under)}"/>', "center") if len(under) > 1 else ("", side)
        return (
            f'<w:tc><w:tcPr><w:tcW w:w="{width:.0f}" w:type="dxa"/>{span}{frame}</w:tcPr>'
            f'<w:p><w:pPr><w:pStyle w:val="Cell"/>{"<w:keepNext/>" * keeps}'
            f'<w:jc w:val="{side}"/><w:rPr>{size}</w:rPr></w:pPr>'
            f'<w:r><w:rPr>{emphasis}{size}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p></w:tc>'
        )

    ruled = f'<w:tcBorders><w:bottom {_RULE}/></w:tcBorders><w:vAlign w:val="bottom"/>'
    upper = "".join(cell(under, text, "", True, ruled if text else "") for text, under in spanners(grid))
    lower = "".join(cell([column], column.heading, "<w:i/>" * column.italic, True, ruled) for column in grid)
    for headings in filter(None, (upper, lower)):
        table.append(parse_xml(f"<w:tr {_W}><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>{headings}</w:tr>"))
    for place, row in enumerate(rows_of(grid)):
        keeps = keeps_with_next(grid, place)
        cells = "".join(cell([column], text, "<w:b/>" * bold, keeps) for column, text, bold in row)
        table.append(parse_xml(f"<w:tr {_W}>{cells}</w:tr>"))
