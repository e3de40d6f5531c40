"""Light and dark, and the icons, whose grey suits both."""

from dataclasses import asdict
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from mvlr_gui.drawing.colours import DARK, LIGHT
from mvlr_gui.resources import RESOURCES

THEMES = ("System", "Light", "Dark")


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


def apply_theme(theme: str) -> None:
    """An explicit palette works on every platform; Qt's own colour schemes do not."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark if theme == "System" else theme == "Dark"
    chosen, Role = DARK if dark else LIGHT, QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    for colour, roles in (
        (chosen.surface, (Role.Base, Role.Button, Role.ToolTipBase)),
        (chosen.text, (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText)),
        (chosen.accent, (Role.Highlight, Role.Link, Role.Accent)),
        (chosen.on_accent, (Role.HighlightedText,)),
        (chosen.muted, (Role.PlaceholderText,)),
        (chosen.window, (Role.AlternateBase,)),
    ):
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(chosen.muted))
    app.setPalette(palette)
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(chosen), icons=(RESOURCES / "icons").as_posix()))
