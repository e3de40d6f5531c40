"""Options that many results share."""

from collections.abc import Callable, Sequence

from mvlr_engine.fitting.fit import Fit
from mvlr_engine.preparation.remedy import Unavailable
from mvlr_engine.results.entry import Option

RESPONSE_PAIR = (
    Option("first", "Across", lambda fit: fit.responses),
    Option("second", "Up", lambda fit: fit.responses, default=1),
)


def response_pair(fit: Fit, first: str, second: str) -> list[int]:
    if first == second:
        raise Unavailable("Choose two different responses.")
    return [fit.responses.index(first), fit.responses.index(second)]


def has_several_responses(fit: Fit) -> bool:
    return fit.m > 1


def fixed(key: str, label: str, choices: Sequence[str]) -> Option:
    return Option(key, label, lambda fit: choices)


class Pages:
    """Splits a long list into pages, so that forty responses never mean forty live plots."""

    def __init__(self, key: str, label: str, items: Callable[[Fit], Sequence[str]], size: int) -> None:
        self._items, self._size = items, size
        self.option = Option(key, label, lambda fit: list(self._pages(fit)), pages=True)

    def chosen(self, fit: Fit, page: str) -> range:
        """The indices of the items on a page."""
        return self._pages(fit)[page]

    def _pages(self, fit: Fit) -> dict[str, range]:
        count = len(self._items(fit))
        pages = (range(start, min(start + self._size, count)) for start in range(0, count, self._size))
        return {f"{page.start + 1}–{page.stop} of {count}": page for page in pages}


def response_pages(size: int) -> Pages:
    return Pages("responses", "Responses", lambda fit: fit.responses, size)
