"""Charts as SVG. Colours come from classes, since the web application forbids inline styles."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from secondreader.audit import Estimate
from secondreader.reports.audit.layout import part
from secondreader.reports.audit.tables import Heading, Table
from secondreader.reports.pages import number

WIDTH = 640


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: list[tuple[float, str]]
    start: float  # in pixels
    end: float
    scaled: Callable[[float], float] = float

    def at(self, value: float) -> float:
        low, high = self.scaled(self.ticks[0][0]), self.scaled(self.ticks[-1][0])
        return round(
            self.start + (self.scaled(value) - low) / (high - low) * (self.end - self.start), 1
        )


@dataclass(frozen=True)
class Line:
    name: str
    points: Sequence[tuple[float, float]]
    kind: str = "main"  # or "second", "guide" for a line to compare with, or "band" for an area


def round_ticks(values: Sequence[float], finest: float = 0.01) -> list[tuple[float, str]]:
    """About five round numbers that span the values."""
    low, high = min(values), max(max(values), min(values) + finest)
    rough = max((high - low) / 6, finest)
    power = 10 ** math.floor(math.log10(rough))
    stride = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    decimals = max(0, -math.floor(math.log10(stride)))
    places = range(math.floor(low / stride), math.ceil(high / stride) + 1)
    return [(place * stride, number(place * stride, decimals)) for place in places]


def lines(title: str, across: str, up: str, drawn: Sequence[Line], log: bool = False) -> Markup:
    xs, ys = ([point[at] for line in drawn for point in line.points] for at in (0, 1))
    ticks = [(x, number(x)) for x in sorted(set(xs))] if log else round_ticks(xs, finest=1)
    x = Axis(across, ticks, 60, WIDTH - 24, math.log if log else float)
    y = Axis(up, round_ticks(ys, finest=0.01 if log else 1), 250, 34)
    return part("lines", title=title, x=x, y=y, lines=drawn)


def intervals(
    title: str, across: str, rows: Sequence[tuple[str, Estimate, str]], guides: Sequence[float]
) -> Markup:
    """A dot and its interval for each row of name, estimate and tone."""
    rows = [row for row in rows if row[1].value is not None]
    if not rows:
        return Markup()
    ends = [end for _name, each, _tone in rows for end in vars(each).values() if end is not None]
    x = Axis(across, round_ticks([*ends, *guides]), 200, WIDTH - 24)
    return part("intervals", title=title, x=x, rows=rows, guides=guides)


def confusion(
    name: str, down: str, across: str, grades: Sequence[str], counts: Sequence[Sequence[int]]
) -> tuple[Markup, Table]:
    """A confusion matrix as a chart and as a table."""
    title = f"{down} / {across}"
    columns = [Heading(title, title), *(Heading(grade, grade, "count") for grade in grades)]
    cells = [[grade, *row] for grade, row in zip(grades, counts, strict=True)]
    table = Table(f"confusion-{name}", title, columns, cells, shown=False)
    # A long scale is drawn in bands of grades, so that the counts stay legible.
    starts = range(0, len(grades), math.ceil(len(grades) / 13))
    bands = np.add.reduceat(np.add.reduceat(np.array(counts), starts), starts, axis=1)
    labels = [grades[start] + ("–" if len(starts) < len(grades) else "") for start in starts]
    shades = np.ceil(5 * np.sqrt(bands / max(bands.max(), 1))).astype(int)
    chart = part("confusion", down=down, across=across, labels=labels, counts=bands, shades=shades)
    return chart, table


def side_by_side(charts: Sequence[Markup]) -> Markup:
    return Markup('<div class="side-by-side">{}</div>').format(Markup().join(charts))
