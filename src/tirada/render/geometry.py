"""Where the bars of charts and meters go. Pages allow no inline styles, so they are SVG."""

from dataclasses import dataclass
from math import ceil

from tirada.table.model.layout import Bar, Chart, Meter

WIDTH = 320
BASELINE = 120
_TALLEST = 92
_WIDEST = 40
_LETTER = 6


@dataclass(frozen=True, slots=True)
class Column:
    bar: Bar
    x: float
    width: float
    height: float
    named: bool  # there is room for its label
    peak: bool


def columns(chart: Chart) -> list[Column]:
    """Labels are spaced out from the first marked bar, so that the difficulty always has one."""
    step = min((WIDTH - 32) / len(chart.bars), _WIDEST)
    left = (WIDTH - step * len(chart.bars)) / 2
    peak = max(chart.bars, key=lambda bar: bar.chance)
    every = ceil((max(len(bar.label) for bar in chart.bars) + 1) * _LETTER / step)
    first = next((place for place, bar in enumerate(chart.bars) if bar.marked), 0)
    return [
        Column(
            bar,
            round(left + step * (place + 0.08), 1),
            round(step * 0.84, 1),
            round(max(_TALLEST * bar.chance / peak.chance, 0.6), 1) if bar.chance else 0,
            (place - first) % every == 0,
            bar is peak,
        )
        for place, bar in enumerate(chart.bars)
    ]


def filled(meter: Meter) -> tuple[float, float]:
    """Where the fill starts and how long it is, in hundredths. It grows from zero, either way."""
    span = meter.maximum - meter.minimum or 1
    zero, value = (min(max((each - meter.minimum) / span, 0), 1) for each in (0, meter.value))
    return round(100 * min(zero, value), 1), round(100 * abs(value - zero), 1)
