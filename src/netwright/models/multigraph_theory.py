"""The predictions of a model whose samples keep loops and repeated edges."""

from dataclasses import dataclass, replace

from netwright.core.theory import Theory
from netwright.core.view import View, show

_LABELS = {
    "loops": "self-loops",
    "surplus": "edges that repeat another",
    "simple_probability": "chance of a simple graph",
}


@dataclass(frozen=True, kw_only=True)
class MultigraphTheory(Theory):
    """A Theory that also says how far a sample is from simple.

    Attributes
    ----------
    loops
        The mean number of self-loops.
    surplus
        The mean number of other edges that repeat an earlier one.
    simple_probability
        The chance that there are none of either.
    """

    loops: float | None = None
    surplus: float | None = None
    simple_probability: float | None = None

    def view(self) -> View:
        view = super().view()
        more = {
            label: "≈ " * (name in self.approximate) + show(value)
            for name, label in _LABELS.items()
            if (value := getattr(self, name)) is not None
        }
        return replace(view, facts={**view.facts, **more})
