import json
from math import log, sqrt

import pytest

import symluck as sl
from symluck.cli import main


@pytest.fixture
def compare(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(["compare", *line.split()]), *capsys.readouterr())


def test_the_whole_catalogue_fits_the_terminal(compare):
    code, out, err = compare("m=1e4 d=10 delta=0.05")
    assert (code, err) == (0, "")
    assert set(sl.catalogue) <= {word.strip(",;.") for word in out.split()}
    assert max(map(len, out.splitlines())) <= 80


def test_json_sample_sizes(compare):
    _, out, _ = compare("test_set vc ε=5% k=1 d=3 δ=0.05 --json")
    assert [row["value"] for row in json.loads(out)["rows"]] == ["93", None]


def test_words_are_read_as_by_the_other_commands(compare):
    _, out, _ = compare("Test-Set, m = 1,000 k=0, delta=5 % hoeffding --json --plot out.svg")
    assert [float(row["value"]) for row in json.loads(out)["rows"]] == pytest.approx(
        [1 - 0.05**0.001, sqrt(log(20) / 2000)]
    )


def test_best(compare):
    document = json.loads(compare("hoeffding test_set m=100 k=0 delta=0.1 --best --json")[1])
    assert document["best"] == "test_set"
    assert float(document["rows"][0]["value"]) == pytest.approx(sqrt(log(20) / 200))


@pytest.mark.parametrize(
    ("style", "mark"), [("text", "  test_set"), ("markdown", "| ---: |"), ("latex", r"\toprule"), ("csv", "bound,m,")]
)
def test_formats(compare, style, mark):
    _, out, _ = compare(f"test_set m=100 k=20 delta=0.05 --digits 8 --format {style}")
    assert mark in out
    assert ("0.27720024967" if style == "csv" else "0.27720025") in out


def test_a_range_without_a_value_is_a_sweep(compare):
    _, out, _ = compare("test_set eps=0.05 delta=0.05 --over k 0 1 --json")
    assert [row["value"] for row in json.loads(out)["rows"]] == ["59", "93"]


@pytest.mark.parametrize(
    ("line", "name", "start"),
    [
        ("m=1e4 d=10 delta=0.05", "out.png", b"\x89PNG"),
        ("hoeffding epsilon=0.1 k=0 delta=0.05", "out.pdf", b"%PDF"),
        ("hoeffding m=100 k=10 rhat=0.1 delta=0.05", "out.svg", b"<?xml"),
        ("vc m=1e4 d=10 delta=0.05 --over δ 1e-9 0.5", "out.png", b"\x89PNG"),
    ],
)
def test_plots(compare, tmp_path, line, name, start):
    code, out, _ = compare(f"{line} --plot {name}")
    assert code == 0
    assert "delta = 0.05" in out
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "give m"),
        ("makovoz n=4 rho=1 l1=1 --plot out.png", "--over"),
        ("m=1e4 d=10 delta=95", "delta=0.05"),
        ("vapnick m=1e4 d=10 delta=0.05", "Did you mean vapnik"),
        ("m=1e4 d=10 detla=0.05", "Did you mean delta"),
        ("m=1e4 d=10 delta=0.05 digits=3", "--digits"),
        ("m=1e4 d=10 delta=0.05 bounds=3", "bounds"),
        ("m=1e4 d=10 delta=0.05 --digits many", "digits"),
        ("m=1e4 d=10 delta=0.05 --best", "meaning of d"),
        ("vc m=1e4 d=10 delta=0.05 --best --plot out.png", "--best"),
        ("vc m=1e4 d=10 delta=0.05 --over m 1 10", "both"),
        ("vc m=1e4 d=10 delta=0.05 --json --format csv", "--json"),
        ("vc m=1e4 d=10 delta=0.05 --plot out.txt", ".png"),
        ("vc m=1e4 d=10 delta=0.05 --plot missing/out.png", "cannot write"),
    ],
)
def test_bad_input_is_one_line(compare, line, message):
    code, out, err = compare(line)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
