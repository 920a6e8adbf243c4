"""The two errors that netwright raises on purpose."""


class InputError(ValueError):
    """A file, graph or parameter that cannot be used. The message names the cause."""


class ConvergenceError(RuntimeError):
    """A fit or solver that did not reach an answer."""
