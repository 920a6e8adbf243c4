import pytest

import netwright as nw


@pytest.fixture
def save(tmp_path):
    """Put text or bytes in a file, and give its path."""

    def run(content, name="net.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return run


@pytest.fixture
def read(save):
    """Read text as a network."""
    return lambda content, name="net.txt", **options: nw.read(save(content, name), **options)


@pytest.fixture(scope="session")
def rows():
    """A graph's edges in order, as (source, target) by name, then any weight."""

    def run(g):
        weights = [] if g.weight is None else [g.weight.tolist()]
        return list(
            zip(g.labels[g.source].tolist(), g.labels[g.target].tolist(), *weights, strict=True)
        )

    return run
