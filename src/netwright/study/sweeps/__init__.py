"""A model run over a grid of parameters, on this machine's cores or on a cluster."""

from netwright.study.sweeps.result import Sweep
from netwright.study.sweeps.running import sweep

__all__ = ["Sweep", "sweep"]
