"""A list of columns to tick."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from mvlr_engine.dataset import Column
from mvlr_gui.widgets.controls import TextDelegate, tip

ON, OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class Ticks(QTreeWidget):
    """A tick in one of several selected rows goes into them all. Further headings are filled by `annotate`."""

    changed = Signal()

    def __init__(self, columns: Sequence[Column], *headings: str) -> None:
        super().__init__()
        self.setAccessibleName(headings[0])
        self.setHeaderLabels(headings)
        self.setHeaderHidden(len(headings) == 1)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setItemDelegate(TextDelegate(self))
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.lines = {column.name: QTreeWidgetItem(self) for column in columns}
        for column, line in zip(columns, self.lines.values(), strict=True):
            line.setText(0, " · ".join(filter(None, [column.name, column.description])))
            line.setToolTip(0, tip(column.description))
        self.tick(())
        self.itemChanged.connect(self._spread)

    def ticked(self, part: int = 0) -> tuple[str, ...]:
        return tuple(name for name, line in self.lines.items() if line.checkState(part) is ON)

    def tick(self, names: Collection[str]) -> None:
        with QSignalBlocker(self):
            for name, line in self.lines.items():
                line.setCheckState(0, ON if name in names else OFF)

    def offer_second_tick(self) -> None:
        """In the ticked rows only."""
        with QSignalBlocker(self):
            for line in self.lines.values():
                state = line.checkState(1).value if line.checkState(0) is ON else None
                line.setData(1, Qt.ItemDataRole.CheckStateRole, state)

    def annotate(self, part: int, texts: dict[str, str]) -> None:
        with QSignalBlocker(self):
            for name, line in self.lines.items():
                line.setText(part, texts.get(name, ""))
                line.setTextAlignment(part, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def _spread(self, clicked: QTreeWidgetItem, part: int) -> None:
        with QSignalBlocker(self):
            for line in self.selectedItems() if clicked.isSelected() else ():
                line.setCheckState(part, clicked.checkState(part))
        self.changed.emit()
