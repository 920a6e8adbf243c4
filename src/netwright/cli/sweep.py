"""netwright sweep"""

import sys
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from netwright.cli.options import COMMON, Common, Output
from netwright.core.progress import notice


def sweep(
    study: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    output: Output = None,
    scheduler: str | None = None,
    check: Annotated[bool, Parameter(negative="")] = False,
    common: Common = COMMON,
) -> int:
    """Run a model over a grid of parameters. The exit status is 1 if any run fails.

    A study file looks like this:

        model = "watts-strogatz"
        measure = ["mean_clustering", "mean_path_length"]
        repeats = 20
        parameters = {n = 1000, k = 10}
        over.p = [0.001, 0.01, 0.1, 1]

    A measure may also be "file.py:function", and then running the study runs that file.

    Parameters
    ----------
    study
        A study file, in TOML.
    output
        A folder for the tables and the plot. Runs are saved in it as they end, and the same
        command then does only those that are missing.
    scheduler
        The address of a Dask scheduler to run on. By default, this machine's cores are used.
    check
        Check the file and say what it would do, without running it or any code that it names.
    """
    from netwright.study import sweeps
    from netwright.study.sweeps.cluster import connect
    from netwright.study.sweeps.folder import PLOT
    from netwright.study.sweeps.plots import save_plots
    from netwright.study.sweeps.study_file import read_study

    checked = read_study(study)
    if check:
        common.show(checked)
        return 0
    seed = checked.seed if common.seed is None else common.seed
    place = nullcontext() if scheduler is None else connect(scheduler)
    with redirect_stdout(sys.stderr), place as executor:  # a user's measure may print
        result = sweeps.sweep(**checked.arguments(), rng=seed, executor=executor, output=output)
    common.show(result)
    if output is not None:
        save_plots(result, Path(output) / PLOT)
        notice(f"Wrote the tables and the plot in {output}")
    return 1 if result.failed else 0
