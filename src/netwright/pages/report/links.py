"""Where does it break?"""

from netwright.core.view import Table, counted, percent, show
from netwright.links.comparison import Fragility, fragility
from netwright.pages.page import Picture, Section
from netwright.pages.report.subject import Subject
from netwright.plot.network import canvas
from netwright.plot.style import panels

_TITLE = "Where does it break?"
_MOST_EDGES_AT_NORMAL_EFFORT = 150_000


def section(subject: Subject) -> Section:
    """The fragmentation curve, the critical links, and those links on the drawing."""
    g = subject.graph
    large = g.n_edges > _MOST_EDGES_AT_NORMAL_EFFORT
    methods = ["optimize", "random", *["degree-product"] * (not large)]
    found = fragility(g, methods, effort="low" if large else "normal", rng=subject.rng("links"))
    if found.best.curve[0] == found.best.curve[-1]:
        return Section(
            _TITLE, ["The arcs form no cycle, so no strong component is there to break."]
        )
    critical = found.critical.view()
    hurry = "The network is large, so the search ran at low effort; netwright links goes further."
    notes = [*critical.notes, *[hurry] * large, *found.best.conventions]
    blocks: list[str | Table | Picture] = [
        " ".join(notes),
        *critical.tables,
        *_drawing(subject, found),
    ]
    blocks += [_against_chance(found), found.table(), _curves(found)]
    return Section(_TITLE, blocks, [found.critical.sentence()], found)


def _against_chance(found: Fragility) -> str:
    chosen, chance = found.rankings["optimize"], found.rankings["random"]
    text = (
        "As the links are removed one by one in the optimised order, the largest piece holds on "
        f"average {percent(chosen.area)} of the nodes: that is the area under its curve, "
        f"{show(chosen.area)}. In one random order it holds {percent(chance.area)}"
    )
    if not chance.removals():
        return f"{text}."
    return f"{text}, and falls under half after {counted(chance.removals(), 'removal')}."


def _curves(found: Fragility) -> Picture:
    figure, (ax,) = panels(size=(7.4, 3.6))
    figure.subplots_adjust(left=0.09, right=0.67)  # room for the legend
    found.plot(ax)
    caption = "The largest piece as links are removed: the lower a curve, the better its order."
    if "degree-product" in found.rankings:
        caption += " Degree product takes the links between the best-connected nodes first."
    return Picture(figure, caption)


def _drawing(subject: Subject, found: Fragility) -> list[Picture]:
    if not found.critical.count or subject.positions is None:
        return []
    figure, ax = canvas()
    found.critical.plot(ax, positions=subject.positions)
    caption = (
        "The critical links, in black. Colours mark the largest pieces that their loss leaves."
    )
    return [Picture(figure, caption)]
