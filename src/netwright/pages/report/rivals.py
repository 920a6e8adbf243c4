"""The network beside random, small-world and preferential-attachment models of its size."""

from netwright.core.view import Table, listed, show
from netwright.pages.page import Picture, Section
from netwright.pages.report.subject import Subject
from netwright.plot import style
from netwright.study.classics import FEATURES, Classics, beside_classics

_TITLE = "Beside three models"
_SMALLEST = 6


def section(subject: Subject) -> Section:
    """What each model gets right and wrong."""
    if subject.graph.n_nodes < _SMALLEST:
        return Section(_TITLE, [f"With under {_SMALLEST} nodes, the models cannot be told apart."])
    classics = beside_classics(subject.skeleton, rng=subject.rng("classics"))
    figure, axes = style.panels(3, size=(3.1, 2.9))
    for ax, (name, comparison) in zip(axes, classics.comparisons.items(), strict=True):
        comparison.plot_degrees(ax).set_title(name, loc="left", fontsize=10)
        if ax is not axes[0]:
            ax.set_ylabel("")
            ax.legend().remove()
    view = classics.view()
    verdicts = [
        (name, _features(classics, name, right=True), _features(classics, name, right=False))
        for name in classics.comparisons
    ]
    blocks = [
        Table(("model", "gets right", "gets wrong"), verdicts),
        *view.tables,
        " ".join(view.notes),
        Picture(figure, "The degree distribution beside each model's, in logarithmic bins."),
    ]
    return Section(_TITLE, blocks, [_finding(classics)], classics)  # type: ignore[arg-type]


def _features(classics: Classics, model: str, *, right: bool) -> str:
    words = []
    for name, label in FEATURES.items():
        verdict = classics.verdicts[model].get(name)
        if verdict is not None and (verdict in ("right", "fitted")) == right:
            words.append(label if verdict == "right" else f"{label} ({verdict})")
    return ", ".join(words) or "nothing"


def _finding(classics: Classics) -> str:
    score = {
        model: sum(verdict in ("right", "fitted") for verdict in verdicts.values())
        for model, verdicts in classics.verdicts.items()
    }
    best = [model for model in score if score[model] == max(score.values())]
    total = len(classics.verdicts[best[0]])
    count = f"{show(score[best[0]])} of {total} features"
    if 2 * score[best[0]] <= total:
        return (
            "No classic model fits it: the random, small-world and preferential-attachment models "
            f"each get at most {count} right."
        )
    if len(best) == len(score):
        return f"The {listed(best)} models each get {count} right."
    was_fitted = any("fitted" in classics.verdicts[model].values() for model in best)
    fitted = " (the small world's clustering by fitting)" * was_fitted
    verb = "models come closest, each with" if len(best) > 1 else "model comes closest, with"
    return f"Of three classic models, the {listed(best)} {verb} {count} right{fitted}."
