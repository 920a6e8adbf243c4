import csv
import json
import re

import pytest

import netwright as nw


def test_sample_inputs_in_python_and_on_the_command_line(data, cli, tmp_path):
    with (data / "inputs" / "expected.tsv").open() as file:
        samples = list(csv.DictReader(file, delimiter="\t"))
    assert len(samples) > 20
    for sample in samples:
        path = data / "inputs" / sample["file"]
        done = cli("convert", path, tmp_path / "out.parquet", "--merge", "--json")
        if sample["nodes"] == "error":
            assert done.status == 2 and str(path) in done.err and done.err.count("\n") == 1
            assert all(line in done.err for line in re.findall(r"line \d+", sample["note"]))
            continue
        g, told = nw.read(path), json.loads(done.out)
        expected = int(sample["nodes"]), int(sample["edges"]), sample["directed"] == "true"
        assert (g.n_nodes, g.n_edges, g.directed) == expected, path
        assert (told["nodes"], told["edges"], told["directed"]) == expected
        if total := re.search(r"weights sum to ([\d.]+)", sample["note"]):
            assert g.weight.sum() == float(total[1])


def test_real_networks_have_their_published_counts(data):
    table = re.findall(
        r"^\| (\S+) \| \d+ \| (\d+) \| (\d+) \| (\d+) \|",
        (data / "networks" / "SOURCES.md").read_text(),
        re.MULTILINE,
    )
    assert len(table) == 14
    for name, nodes, records, edges in table:
        g = nw.read(data / "networks" / name, multi=True)
        assert g.n_nodes == int(nodes), name
        assert g.n_edges * (1 + name.endswith(".graph")) == int(records), name
        assert g.simple(directed=False).n_edges == int(edges), name


@pytest.mark.parametrize(
    ("name", "nodes", "records", "columns"),
    [
        ("CollegeMsg.txt", 1899, 59835, ["time"]),
        ("soc-sign-bitcoinotc.csv.gz", 5881, 35592, ["weight", "time"]),
        ("soc-sign-bitcoinalpha.csv.gz", 3783, 24186, ["weight", "time"]),
        ("hepth-edges.csv.gz", 27770, 352807, ["time"]),
        ("arxiv-cit-hep-th.jlg", 27770, 352807, []),
        ("coauthor-edges.csv", 1498, 2849, ["time"]),
        ("sim-edges.csv", 1000, 4991, ["time"]),
    ],
)
def test_time_stamped_networks(data, name, nodes, records, columns):
    g = nw.read(data / "temporal" / name, multi=True)
    assert (g.n_nodes, g.n_edges, list(g.edges)) == (nodes, records, columns)
    assert g.provenance.direction == "assumed"
