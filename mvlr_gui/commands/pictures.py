"""Copying and saving figures as pictures."""

from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from mvlr_engine.analysis import Analysis
from mvlr_engine.dataset import Dataset
from mvlr_engine.export.report.contents import Picture, report_figures
from mvlr_engine.results.entry import Section
from mvlr_engine.results.figure import Figure
from mvlr_engine.support.files import protect, replacing
from mvlr_engine.support.notes import Refusal
from mvlr_engine.support.progress import checkpoint
from mvlr_gui.commands.sharing import copy_in_background, write_in_background
from mvlr_gui.dialogs.choose_file import file_to_write
from mvlr_gui.drawing.images import ImageKind, figure_bytes, figure_image
from mvlr_gui.state.document import Document

PICTURE_KINDS = ("PNG, 300 dpi (*.png)", "SVG (*.svg)", "PDF (*.pdf)")
IMAGES: dict[str, ImageKind] = {".png": "png", ".svg": "svg", ".pdf": "pdf"}


def copy_figure(document: Document, figure: Figure, data: Dataset) -> None:
    def place(image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        document.confirmed.emit("Copied the picture")

    copy_in_background(document, lambda: figure_image(figure, data), place)


def save_figure(parent: QWidget, document: Document, figure: Figure, data: Dataset) -> None:
    protected = document.open_files

    def write(path: Path) -> None:
        if path.suffix.lower() not in IMAGES:
            raise Refusal("A picture's name must end in .png, .svg or .pdf.")
        protect(path, protected)
        picture = figure_bytes(figure, data, IMAGES[path.suffix.lower()])
        with replacing(path) as stream:
            stream.write(picture)

    if path := file_to_write(parent, "Save picture", figure.title, PICTURE_KINDS):
        write_in_background(document, path, lambda: write(path))


def report_pictures(analysis: Analysis, sections: list[Section]) -> list[Picture]:
    figures, pictures = report_figures(analysis, sections), []
    for done, figure in enumerate(figures):
        checkpoint("Drawing the plots", done / len(figures))
        pictures.append(Picture(figure, figure_bytes(figure, analysis.data, "png")))
    return pictures
