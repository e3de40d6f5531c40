"""The edits that a user can make. They are small records: undo and projects keep them, never copies of the data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Derive:
    """Add the column `name`, made from `source` by one of the functions on the menu."""

    name: str
    function: str
    source: str | None


Edit = Derive
