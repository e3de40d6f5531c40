"""The colours of the light and dark themes. The scales are safe for colour-blind readers."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QGuiApplication

from mvlr_engine.results.figure import ALERT, MUTED, Colour


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str
    ok: str
    caution: str
    problem: str
    highlight: str
    """Selected rows in a plot."""
    negative: str
    positive: str
    series: tuple[str, ...]
    neutral: str | None = None
    """The middle of the diverging scale, where that is not the surface."""
    patterned: bool = False
    """Series differ in shape and dash too."""

    def of(self, colour: Colour) -> QColor:
        """The colour that a figure means."""
        return QColor({MUTED: self.muted, ALERT: self.problem}.get(colour) or self.series[colour % len(self.series)])

    def diverging(self, shade: float) -> QColor:
        """From orange at −1, through the surface at 0, to blue at 1. The theme's text reads on all of it."""
        start, end = QColor(self.neutral or self.surface), QColor(self.positive if shade > 0 else self.negative)
        share = min(abs(shade), 1.0) if shade == shade else 0.0
        channels = zip((start.red(), start.green(), start.blue()), (end.red(), end.green(), end.blue()), strict=True)
        red, green, blue = (round(a + (b - a) * share) for a, b in channels)
        return QColor(red, green, blue)


# The series follow the hues of Okabe and Ito's palette.
LIGHT = Colours(
    window="#f3f4f6",
    surface="#ffffff",
    border="#d9dde3",
    text="#1c2330",
    muted="#626c7a",
    accent="#1f66c1",
    on_accent="#ffffff",
    tint="#e3edfb",
    ok="#17754a",
    caution="#946200",
    problem="#c0362c",
    highlight="#d6188c",
    negative="#f0a35e",
    positive="#79aee8",
    series=("#1f66c1", "#e08a00", "#009e73", "#b8609a", "#56b4e9", "#d55e00", "#8a7d00", "#3b4350"),
)
DARK = Colours(
    window="#191c21",
    surface="#23272e",
    border="#3a404a",
    text="#e6e9ee",
    muted="#9ba5b3",
    accent="#6cabf5",
    on_accent="#10151c",
    tint="#283a52",
    ok="#5ccb94",
    caution="#e8b64c",
    problem="#f58076",
    highlight="#ff5fc1",
    negative="#a4581a",
    positive="#2b66ad",
    series=("#6cabf5", "#f0a830", "#2fc79c", "#dd8fbf", "#a5dcf7", "#f07d3a", "#e6da55", "#c3cad4"),
)
GREY = Colours(
    window="#f4f4f4",
    surface="#ffffff",
    border="#d4d4d4",
    text="#000000",
    muted="#606060",
    accent="#000000",
    on_accent="#ffffff",
    tint="#e6e6e6",
    ok="#000000",
    caution="#000000",
    problem="#000000",
    highlight="#000000",
    negative="#ffffff",
    positive="#868686",
    series=("#303030", "#8c8c8c", "#000000", "#6a6a6a", "#484848", "#a4a4a4", "#181818", "#7a7a7a"),
    neutral="#d8d8d8",
    patterned=True,
)


def colours() -> Colours:
    """Those of the theme in use. A widget that holds any takes them again on a PaletteChange event."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result
