"""Logarithmic axes with plain-text labels: matplotlib's own are mathtext, and slow to draw."""

import math
from collections.abc import Sequence

from matplotlib import ticker
from matplotlib.axes import Axes

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def make_logarithmic(ax: Axes, which: str) -> None:
    """Put "x", "y" or both on a log scale."""
    for name in which:
        ax.set(**{f"{name}scale": "log"})
        axis = ax.xaxis if name == "x" else ax.yaxis
        axis.set_major_locator(_RoundTicks())
        axis.set_major_formatter(ticker.FuncFormatter(_label))
        axis.set_minor_locator(ticker.NullLocator())


class _RoundTicks(ticker.LogLocator):
    """Powers of ten, with 2 and 5 between them where the range is short."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        decades = abs(math.log10(vmax / vmin)) if min(vmin, vmax) > 0 else math.inf
        if decades < 0.7:
            return [
                t
                for t in ticker.MaxNLocator(6, steps=[1, 2, 5, 10], integer=vmin > 0.5).tick_values(
                    vmin, vmax
                )
                if t > 0
            ]
        self.set_params(subs=(1.0, 2.0, 5.0) if decades < 2.3 else (1.0,), numticks=8)
        return super().tick_values(vmin, vmax)


def _label(value: float, _: object) -> str:
    if 1e-3 <= value < 1e5:
        return f"{value:,g}"
    digits, exponent = f"{value:.2e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if float(digits) == 1 else f"{float(digits):g}×{power}"
