"""Run benchmark cases, and print a row of a Markdown table for each."""

import argparse
import importlib
import json
import os
import pkgutil
import subprocess
import sys
from pathlib import Path

import netwright as nw
from benchmarks import cases
from benchmarks.harness import CASES, CLOCKS, Case, best_times

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"
HEADER = "| Work | Threads | netwright | Beside | Ratio | Target |\n|---|--:|--:|---|--:|---|"


def seconds(value: float) -> str:
    return f"{value:.3g} s" if value >= 1 else f"{value * 1000:.3g} ms"


def row(case: Case, times: dict[str, float]) -> str:
    (_, ours), *others = times.items()
    peer, theirs = min(others, key=lambda other: other[1])
    if case.at_most is not None:
        ratio, target, met = ours / theirs, f"≤ {case.at_most:g}", ours <= case.at_most * theirs
    else:
        ratio, target = theirs / ours, f"≥ {case.target:g}" if case.target else ""
        met = ratio >= (case.target or 0)
    cells = [case.title, case.threads, seconds(ours), f"{peer}: {seconds(theirs)}"]
    cells += [f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}", target + ", missed" * (not met)]
    return f"| {' | '.join(map(str, cells))} |"


def run_apart(case: Case, clock: str) -> str:
    """Each case has a process of its own: thread pools are sized when their libraries load."""
    pools = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS")
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", "--inside", "--clock", clock, case.name],
        env=os.environ | dict.fromkeys((*pools, "NUMBA_NUM_THREADS"), str(case.threads)),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return row(case, json.loads(done.stdout.splitlines()[-1]))


def save(case: Case, line: str) -> None:
    """Put a row in its module's table on the docs page, in the order of the cases."""
    module = case.name.partition(".")[0]
    opening, closing = f"<!-- {module} -->", f"<!-- /{module} -->"
    before, _, rest = PAGE.read_text().partition(opening)
    table, _, after = rest.partition(closing)
    if not rest:
        sys.exit(f"{PAGE} has no {opening} marker")
    rows = {old.split(" | ")[0][2:]: old for old in table.splitlines()} | {case.title: line}
    kept = [rows[c.title] for c in CASES if c.name.startswith(f"{module}.") and c.title in rows]
    PAGE.write_text("\n".join([before + opening, "", HEADER, *kept, "", closing + after]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help="modules of benchmarks/cases, or module.case")
    parser.add_argument("--save", action="store_true", help="update docs/benchmarks.md")
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="cpu suits a busy machine")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    names = options.names or [module.name for module in pkgutil.iter_modules(cases.__path__)]
    for name in names:
        importlib.import_module(f"benchmarks.cases.{name.partition('.')[0]}")
    chosen = [c for c in CASES if c.name in names or c.name.partition(".")[0] in names]
    if options.inside:
        nw.set_threads(chosen[0].threads)
        print("\n" + json.dumps(best_times(chosen[0].prepare(), CLOCKS[options.clock])))
        return
    print(HEADER)
    for case in chosen:
        line = run_apart(case, options.clock)
        print(line, flush=True)
        if options.save:
            save(case, line)


if __name__ == "__main__":
    main()
