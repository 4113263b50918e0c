"""A report's table, which is shown to people and saved as a file from the same rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from secondreader.audit import Estimate
from secondreader.reports.pages import number, percent
from secondreader.translation import _


def _risk(value: float) -> str:
    """Never a certainty, to which rounding would turn it."""
    sign = "<\xa0" if value < 0.01 else ">\xa0" if value > 0.99 else ""
    return sign + percent(min(max(value, 0.01), 0.99))


FORMS: dict[str, Callable[[float], str]] = {
    "count": number,
    "tenths": lambda value: number(value, 1),
    "figure": lambda value: number(value, 2),
    "fine": lambda value: number(value, 3),
    "risk": _risk,
    "small share": lambda value: percent(value, 1),
}


@dataclass(frozen=True)
class Heading:
    key: str  # in the file, the same in every language
    label: str  # on the page; a column without one is only in the file
    form: str = "text"  # or a key of FORMS


@dataclass(frozen=True)
class Badge:
    text: str
    tone: str  # "good", "warn", "bad" or ""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Table:
    name: str  # of the file
    title: str
    columns: Sequence[Heading]
    cells: Sequence[Sequence[Any]]  # text, numbers, None, Estimates and Badges
    shown: bool = True  # False where a chart says the same
    most_shown: int = 200

    @property
    def headings(self) -> list[str]:
        """For the file, where an estimate takes three columns."""
        return [
            column.key + end
            for column, cell in zip(self.columns, self.cells[0], strict=True)
            for end in (("", "_low", "_high") if isinstance(cell, Estimate) else ("",))
        ]

    @property
    def rows(self) -> list[list[str | float | None]]:
        return [[part for cell in row for part in _for_file(cell)] for row in self.cells]


def _for_file(cell: object) -> list[str | float | None]:
    if isinstance(cell, Estimate):
        return [part for each in (cell.value, cell.low, cell.high) for part in _for_file(each)]
    if isinstance(cell, float):
        return [round(cell, 4) + 0.0]  # never -0.0
    return [cell if cell is None or isinstance(cell, int) else str(cell)]


def shown(value: float | Estimate | None, form: str) -> str:
    value = value.value if isinstance(value, Estimate) else value
    return "–" if value is None else FORMS[form](value)


def interval(cell: object, form: str) -> str:
    if not isinstance(cell, Estimate) or cell.low is None:
        return ""
    low, high = shown(cell.low, form), shown(cell.high, form)
    return _("{low} to {high}", low=low, high=high) if low != high else ""
