"""`netwright tail`, on files as people save them."""

import io
import json

import numpy as np
import pytest

import netwright as nw

VALUES = np.random.default_rng(0).zipf(2.2, 400)
PAIRS = list(zip(*np.unique(VALUES, return_counts=True), strict=True))
EDGES = [
    (node // 2 + 1, int(node // 2 * share))
    for node, share in enumerate(np.linspace(0, 1, 300) ** 3 % 0.1)
]


def lines(header, pattern, rows):
    return header + "".join(pattern.format(*row) + "\n" for row in rows)


@pytest.fixture
def run(cli, tmp_path):
    def run(text, *options):
        (tmp_path / "in.txt").write_text(text)
        return cli("tail", tmp_path / "in.txt", "--bootstrap", 0, *options)

    return run


@pytest.fixture(autouse=True)
def _no_estimators(monkeypatch):
    monkeypatch.setattr("netwright.infer.tails.estimators.MIN_VALUES", 10**6)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (lines("", "{1}", enumerate(VALUES)), []),
        (lines("# survey\nsize\nNA\n", "{1},0", enumerate(VALUES)), ["--separator", ";"]),
        (lines(",size\n", "{},{}", enumerate(VALUES)), []),
        (lines("word\tcount\n", "w{}\t{}", enumerate(VALUES)), []),
        (lines("node,degree\n", "{},{}", enumerate(VALUES)), []),
        (lines("town,area,people\n", "t{},1.5,{}", enumerate(VALUES)), ["--column", "People"]),
        (lines("", "{1},0", enumerate(VALUES)), ["--decimal", ","]),
        (lines("size,notes\n", "{1},seen", enumerate(VALUES)), []),
        (" ".join(map(str, VALUES)), []),
        (lines("Degree;Count\n", "{};{}", PAIRS), []),
        (lines("frequency,value\n", "{1},{0}", PAIRS), []),
        (lines("", "{}.0 {}", PAIRS), ["--as", "counts"]),
        (lines("a,b,c\n", "7,{1},{0}", PAIRS), ["--column", "c", "--counts", "2"]),
    ],
    ids=range(13),
)
def test_every_layout_of_numbers_gives_the_same_fit(run, text, options):
    found, expected = json.loads(run(text, "--json", *options).out), nw.infer.tail(VALUES)
    assert (found["gamma"], found["n"], found["quantity"]) == (expected.gamma, 400, "value")


@pytest.mark.parametrize(
    "text",
    [
        lines("", "{} {}", EDGES),
        lines("", "{} {} {{'weight': 2}}", EDGES),
        lines("From,To,Load\n", "{},{},0.5", EDGES),
        lines("% sym unweighted\n", "1{} 1{}", EDGES),
        lines("", "n{}\tn{}", EDGES),
    ],
    ids=range(5),
)
def test_a_network_gives_its_degrees(run, text):
    found = json.loads(run(text, "--json").out)
    expected = nw.infer.tail(nw.as_graph(EDGES).simple())
    assert (found["gamma"], found["quantity"]) == (expected.gamma, "degree")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (lines("", "{} {}", PAIRS), [], "--as network for edges, --as counts"),
        (lines("town,area,people\n", "t{},2,{}", enumerate(VALUES)), [], "--column and one of"),
        (lines("k,count\n", "{},{}", [*PAIRS[:3], (99, -1)]), [], "line 5: '-1' in column 'count'"),
        ("1\n2\n3\nfour\n5\n", [], "line 4: 'four'"),
        (lines("", "{} {}", PAIRS), ["--directed", "--column", "1"], "cannot go with"),
        (lines("", "{1},1", enumerate(VALUES)), [], "--decimal ,"),
        ("", [], "empty"),
    ],
    ids=range(7),
)
def test_doubt_and_faults_are_named(run, text, options, cause):
    done = run(text, *options)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_standard_input_and_direction(cli, monkeypatch):
    text = lines("", "{} {}", EDGES).encode()
    for options, quantity in ([], "degree"), (["--directed"], "in-degree"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text)))
        assert json.loads(cli("tail", "-", "--json", *options).out)["quantity"] == quantity


def test_a_model_a_table_and_a_plot(cli, tmp_path):
    table, picture = tmp_path / "fit.csv", tmp_path / "fit.svg"
    done = cli(
        "tail",
        "example:karate",
        "--model",
        "gilbert n=34 p=0.14",
        "-o",
        table,
        "--plot",
        picture,
        "--seed",
        0,
    )
    assert "Gilbert(n=34, p=0.14) is rejected" in " ".join(done.out.split())
    assert table.read_text().startswith("value,count,survival,fitted\n1,1,1.0,\n")
    assert "<svg" in picture.read_text()
