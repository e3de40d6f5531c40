"""A choice of page, so that hundreds of columns never mean hundreds of live controls."""

from collections.abc import Callable

from mvlr_gui.widgets.controls import Choice

PAGE = 12


class Pager(Choice):
    def __init__(self, name: str, turned: Callable[[], object]) -> None:
        super().__init__(name, picked=lambda _: turned())

    def page(self, items: int) -> None:
        """It stays on its page as items come and go."""
        pages = [f"{start + 1}–{min(start + PAGE, items)}" for start in range(0, items, PAGE)]
        self.offer(pages, pages[min(max(0, self.currentIndex()), len(pages) - 1)] if pages else None)
        self.setVisible(items > PAGE)

    def span(self) -> slice:
        start = PAGE * max(0, self.currentIndex())
        return slice(start, start + PAGE)
