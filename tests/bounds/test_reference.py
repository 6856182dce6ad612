"""Values from an independent implementation, and published figures."""

import json
from pathlib import Path

import pytest

import symluck as sl
from tests.independent import real

REFERENCE = json.loads((Path(__file__).parents[1] / "reference_values.json").read_text())


@pytest.mark.parametrize("row", REFERENCE["evaluate"], ids=lambda row: row["bound"])
def test_value(row):
    bound, expected = sl.catalogue[row["bound"]], real(row["value"])
    result = bound.enclose(digits=30, **row["given"])
    assert real(result.lower) <= expected <= real(result.upper)
    assert abs(real(bound.evaluate(digits=45, **row["given"])) - expected) <= expected * real("1e-39")


@pytest.mark.parametrize("row", REFERENCE["min_samples"], ids=lambda row: row["bound"])
def test_sample_size(row):
    assert sl.catalogue[row["bound"]].min_samples(**row["given"]) == row["m"]


def test_the_published_clopper_pearson_limit():
    assert abs(sl.bounds.test_set.evaluate(m=100, k=20, delta=0.05) - 0.27720024967091) < 5e-15


def test_wilks_sample_sizes():
    assert [sl.bounds.test_set.min_samples(epsilon=0.05, k=k, delta=0.05) for k in (0, 1, 2)] == [59, 93, 124]


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("algorithmic_luckiness_exact", {"d": 20}, "0.0254851441598 0.0409280156561 0.118206725076 0.307267958087"),
        ("algorithmic_luckiness_fast", {"d": 20}, "0.0273219280949 0.0517837458036 0.138865599462 0.350409270828"),
        (
            "algorithmic_luckiness_bernstein",
            {"d": 20, "tau": "0.005"},
            "0.0718108447856 0.0835486469325 0.165353355548 0.379602636165",
        ),
        (
            "vc_exact",
            {"d": 10, "g": 1000, "r": "1e-15"},
            "0.0646075475076 0.0810857996826 0.167529297378 0.367337114560",
        ),
        ("vc_kl", {"d": 10}, "0.0703972766006 0.0859093125964 0.171096233692 0.369936185749"),
        ("vc_consistent", {"d": 10}, "0.0659675040641"),
        ("nu_stability_sharp", {"nu": "0.0002"}, "0.0545986822495"),
        ("test_set_anytime", {"m": 2000}, "0.00528455465624"),
    ],
)
def test_the_tighter_bounds_at_0_5_50_and_200_errors(name, given, expected):
    bound = sl.catalogue[name]
    for errors, value in zip((0, 5, 50, 200), expected.split(), strict=False):
        known = {"m": 1000, "delta": 0.05, "k": errors, "rhat": f"{errors}/1000"} | given
        result = bound.evaluate(**{symbol.name: known[symbol.name] for symbol in bound.parameters})
        assert abs(real(result) / real(value) - 1) < 5e-12
