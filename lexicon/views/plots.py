"""Geometry for parts/plot.html, which draws lines on two axes as SVG."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

LEFT, TOP, WIDTH, HEIGHT = 58, 12, 400, 250


def as_percent(share: float) -> str:
    return f"{share:.0%}"


@dataclass(frozen=True)
class Axis:
    label: str
    high: float = 1
    low: float = 0
    format: Callable[[float], str] = as_percent

    def share(self, value: float) -> float:
        return (value - self.low) / ((self.high - self.low) or 1)

    def ticks(self) -> list[float]:
        return [self.low + (self.high - self.low) * step / 5 for step in range(6)]


@dataclass
class Plot:
    title: str
    across: Axis
    up: Axis
    lines: list[dict[str, str]] = field(default_factory=list)
    areas: list[dict[str, Any]] = field(default_factory=list)

    def x(self, value: float) -> float:
        return round(LEFT + WIDTH * self.across.share(value), 1)

    def y(self, value: float) -> float:
        return round(TOP + HEIGHT * (1 - self.up.share(value)), 1)

    def add_line(self, label: str, points: Iterable[Sequence[float]]) -> None:
        self.lines.append({"label": label, "points": " ".join(f"{self.x(x)},{self.y(y)}" for x, y in points)})

    def add_area(self, label: str, across: Sequence[float], up: Sequence[float], link: str = "") -> None:
        """A shaded rectangle between two values on each axis, at least a line wide."""
        x, y = self.x(across[0]), self.y(up[1])
        size = {"width": round(max(1, self.x(across[1]) - x), 1), "height": round(max(1, self.y(up[0]) - y), 1)}
        self.areas.append({"label": label, "x": x, "y": y, "link": link, **size})

    def x_ticks(self) -> list[tuple[float, str]]:
        return [(self.x(value), self.across.format(value)) for value in self.across.ticks()]

    def y_ticks(self) -> list[tuple[float, str]]:
        return [(self.y(value), self.up.format(value)) for value in self.up.ticks()]
