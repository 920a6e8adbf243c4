"""Does `nw.infer.growth` give back the law that grew a network?

    python -m benchmarks.growth_study [coverage | engine | fitness | aging | bursts] [RUNS]

Prints Markdown tables. All fits use default options, unless a row says otherwise.
"""

import sys
from collections import Counter

import numpy as np
from scipy import stats

import netwright as nw


def teams(n_teams, alpha, *, shape=None, teams_a_step=1, rng):
    """Team assembly: 2 to 7 members form a clique; each is a newcomer, or else drawn by degree.

    Written apart from the growth engine. Time is rounded down to `teams_a_step` teams.
    """
    rng = np.random.default_rng(rng)
    fitness = np.ones(8 * n_teams) if shape is None else rng.gamma(shape, 1 / shape, 8 * n_teams)
    degree, pairs, n = np.zeros(8 * n_teams), {}, 0
    for team in range(n_teams):
        if team % teams_a_step == 0:
            weight = degree[:n] ** alpha * fitness[:n]
        size = rng.integers(2, 8)
        returning = min(rng.binomial(size, 0.4), len(weight))
        # The first clocks to ring are draws without replacement.
        members = np.argsort(rng.exponential(size=len(weight)) / weight)[:returning].tolist()
        members += range(n, n := n + size - returning)
        for a in members:
            for b in members:
                if a < b and (a, b) not in pairs:
                    pairs[a, b] = team // teams_a_step
                    degree[[a, b]] += 1
    return nw.Graph(*np.transpose(list(pairs)), time=list(pairs.values()))


def gamma(shape):
    return stats.gamma(shape, scale=1 / shape)


def row(label, alpha, sample, runs, **options):
    fits = [nw.infer.growth(sample(rng=seed), simulations=0, **options) for seed in range(runs)]
    alphas = np.array([fit.alpha for fit in fits])
    covered = np.mean([fit.alpha_interval[0] <= alpha <= fit.alpha_interval[1] for fit in fits])
    law, count = Counter(fit.law for fit in fits).most_common(1)[0]
    others = [np.median([getattr(fit, name) for fit in fits]) for name in OTHERS]
    print(
        f"| {label} | {alpha} | {alphas.mean():.3f} ({alphas.std():.3f}) | {covered:.0%} | "
        + " | ".join(f"{value:.2f}" for value in others)
        + f" | {law}, {count / runs:.0%} |",
        flush=True,
    )


OTHERS = "attractiveness", "fitness_shape", "aging"


def from_engine(n, m, runs, *, alpha=1.0, shape=None, **law):
    model = nw.models.Growth(n, m, alpha=alpha, fitness=shape and gamma(shape), **law)
    given = {"shape": shape, **law}
    label = ", ".join(name if v is True else f"{name} {v}" for name, v in given.items() if v)
    row(label or "plain", alpha, model.sample, runs)


def coverage(runs=200):
    """Networks of 1,000 nodes, with five links each."""
    for alpha, shape in ((0.8, 4), (0.5, 2), (1.0, 4), (1.0, None)):
        from_engine(1000, 5, runs, alpha=alpha, shape=shape, directed=True)
    from_engine(1000, 5, runs, alpha=0.8, shape=4)


def engine(runs=10):
    """Other laws of the engine, on 5,000 nodes with three links each."""
    for law in (
        {"alpha": 0.0},
        {"alpha": 1.3},
        {"alpha": 1.5, "directed": True},
        {"attractiveness": 5},
        {"attractiveness": -2},
        {"attractiveness": 5, "directed": True},
        {"aging": 0.5},
        {"aging": 1.5, "directed": True},
        {"alpha": 0.0, "aging": 0.5, "directed": True},
        {"internal_links": 1},
        {"deletion": 0.3},
    ):
        from_engine(5000, 3, runs, **law)


def fitness(runs=20):
    """Fitness of other shapes, with three links a node."""
    for label, n, alpha, law in (
        ("uniform", 5000, 1.0, stats.uniform()),
        ("0.4 or 1", 5000, 1.0, np.tile([0.4, 1], 2500)),
        ("lognormal, σ 0.7", 5000, 0.6, stats.lognorm(0.7)),
        ("uniform", 20_000, 1.0, stats.uniform()),
    ):
        model = nw.models.Growth(n, 3, alpha=alpha, fitness=law)
        row(f"{label}, {n:,} nodes", alpha, model.sample, runs)


def aging(runs=200):
    """Fitness and aging together, on 5,000 nodes with three links each."""
    for directed in (False, True):
        from_engine(5000, 3, runs, alpha=0.8, shape=4, aging=0.5, directed=directed)
    for steep in (0.8, 1.0, 1.25, 1.5):
        from_engine(5000, 3, runs // 10, alpha=0.8, shape=4, aging=steep)
    from_engine(5000, 3, runs // 10, alpha=0.8, shape=4, aging=1.5, directed=True)
    from_engine(5000, 3, runs // 10, alpha=0.8, aging=1.5)


def bursts(runs=20):
    """Networks of 2,000 teams."""
    for alpha, shape, step in ((0.5, None, 1), (1.0, None, 1), (0.8, 4, 1), (0.8, None, 100)):
        label = f"{step} a step" + f", shape {shape}" * bool(shape)

        def sample(rng, alpha=alpha, shape=shape, step=step):
            return teams(2000, alpha, shape=shape, teams_a_step=step, rng=rng)

        row(label, alpha, sample, runs)
        row(f"{label}, `bursts=False`", alpha, sample, runs, bursts=False)


if __name__ == "__main__":
    nw.set_threads(1)
    for study in (coverage, engine, fitness, aging, bursts):
        if study.__name__ in sys.argv[1:2] or not sys.argv[1:]:
            print(f"\n{study.__doc__}\n")
            print("| Network | True α | Mean α (sd) | Covered | A | Shape | Aging | Best law |")
            print("| --- " * 8 + "|")
            study(*map(int, sys.argv[2:]))
