import json
import math
import os
import shlex
import subprocess
import sys
from decimal import Decimal

import pytest
from scipy import stats

import symluck as sl
from symluck.cli import main
from tests.cases import ENTRIES


@pytest.fixture
def run(capsys):
    def call(line):
        code = main(line.split() if isinstance(line, str) else line)
        return (code, *capsys.readouterr())

    return call


def as_json(run, line):
    code, out, err = run(f"{line} --json")
    assert (code, err) == (0, "")
    return json.loads(out)


def test_samples(run):
    assert "m >= 28504\n" in run("samples vc epsilon=0.01 d=10 delta=0.05")[1]
    assert as_json(run, "samples sparsity ε=0.15 d=50 δ=5%")["m"] == "6507"
    assert as_json(run, "samples hypergeometric eps=0.1 k=0 d=1 g=100 delta=0.5")["formula"] is None
    assert len(as_json(run, "samples covering eps=1e-5000 d=0 delta=1")["m"]) == 5001


def test_samples_with_values_missing_gives_the_formula(run):
    assert as_json(run, "samples covering d=1 delta=1/2") == {
        "unrefereed": False,
        "bound": "covering",
        "m": None,
        "formula": "4*(1 + log(4))/epsilon",
    }
    assert "LambertW" in run("samples vc d=10 delta=0.05")[1] and "LambertW" not in run("samples vc --elementary")[1]
    assert "epsilon > rhat" in run("samples hoeffding")[1] and run("samples vc eps=0.1 --latex")[1].startswith(r"m \ge")


def test_the_lower_bound_is_shown_where_it_applies(run):
    # 99 ln 100 = 455.9, and 999 / 0.32 = 3121.9
    assert "at least 456" in " ".join(run("samples vc epsilon=0.01 d=10 delta=0.01")[1].split())
    assert as_json(run, "samples vc epsilon=0.01 d=1000 delta=0.01")["lower_bound"] == "3122"
    for line in (
        "vc epsilon=0.01 d=10 delta=0.05",
        "vc epsilon=0.2 d=10 delta=0.01",
        "sparsity epsilon=0.01 d=10 delta=0.01",
    ):
        assert "lower_bound" not in as_json(run, f"samples {line}")


def test_eval(run):
    assert as_json(run, "eval vc m=1,000 d=10 delta=5%") == {
        "unrefereed": False,
        "bound": "vc",
        "lower": "0.188326916644065",
        "upper": "0.188326916644066",
        "vacuous": False,
        "inputs": {"m": "1000", "d": "10", "delta": "0.05"},
        "assumptions": list(sl.bounds.vc.assumptions),
        "source": sl.bounds.vc.source,
    }
    long = as_json(run, "eval sparsity m=1e100 --digits 1000 d=1e6 delta=1e-300")
    assert len(Decimal(long["upper"]).as_tuple().digits) == 1000
    out = run(["eval", "VC", "m", "=", "100,", "d=1000", "delta = .05"])[1]
    assert "4.12643856189775" in out and "vacuous" in out and "no training error" in out
    assert as_json(run, "eval growth-function m=10 d=3")["vacuous"] is False


def test_eval_takes_a_rate_for_a_count_and_the_reverse(run):
    by_rate = as_json(run, "eval test_set m=1,000 rhat=1.2% delta=5%")
    assert by_rate["inputs"] == {"m": "1000", "k": "12", "delta": "0.05"} and "k = rhat*m" in by_rate["notes"][0]
    assert float(by_rate["upper"]) == pytest.approx(stats.beta.isf(0.05, 13, 988))
    assert as_json(run, "eval test_set m=1000 k=12 rhat=0.012 delta=5%")["upper"] == by_rate["upper"]
    by_count = as_json(run, "eval hoeffding m=300 k=100 delta=5%")
    assert by_count["inputs"]["rhat"] == "1/3"
    assert float(by_count["upper"]) == pytest.approx(1 / 3 + math.sqrt(math.log(20) / 600))


def test_plan(run):
    out = run("plan epsilon=1% risk=0.5% power=80% delta=5%")[1]
    assert "symluck plan" in " ".join(run("samples test_set eps=1% k=6 delta=5%")[1].split())
    assert "m = 1941 " in out and "k = 12 " in out
    found = as_json(run, "plan ε = 0.01, risk = 1/200")
    assert (found["m"], found["k"], found["delta"]) == ("1941", "12", "0.05")
    assert float(found["power"]) == pytest.approx(stats.binom.cdf(12, 1941, 0.005))
    assert "use delta=0.05" in as_json(run, "plan eps=1% risk=0 delta=95%")["notes"][0]


def test_the_exact_size_for_a_typed_formula_is_not_labelled_as_a_formula(run):
    assert run("samples log(H/delta)/m")[1].count("formula:") == 1
    # ln(20000)/0.1 = 99.03
    assert run("samples log(H/delta)/m epsilon=0.1 H=1000 delta=5%")[1].startswith("least size: m >= 100\n")


def test_a_confidence_typed_as_delta_gets_a_note(run):
    assert "use delta=0.05" in " ".join(run("eval vc m=1000 d=5 delta=95%")[1].split())


def test_diff(run):
    assert run("diff covering d")[1] == "d(covering)/dd = 4/m\n"
    assert as_json(run, "diff covering δ m=8")["formula"] == "-1/(2*delta)"
    assert as_json(run, "diff covering delta m=8 d=1 delta=1/4")["upper"] == "-2"


def test_list_and_show(run):
    assert [row["bound"] for row in as_json(run, "list")] == list(ENTRIES)
    assert all(name in run("list")[1] for name in ("algorithmic_luckiness_agnostic_sharp", "makovoz"))
    assert as_json(run, "show sparsity")["conditions"][-1] == "d <= m"
    assert run("show covering --latex")[1].startswith(r"R \le \frac{4")
    assert all(run(f"show {name}")[1].startswith(f"{name}: ") for name in ENTRIES)


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("eval vc m=100 d=1 delta=95", 2, "For 95% confidence use delta=0.05"),
        ("eval vc m=10^10^10 d=1 delta=0.1", 2, "10,000 decimal digits"),
        ("eval vc m=100 d=1 delta=0,05", 2, "comma"),
        ("eval vc m=100 d=1", 2, "needs a value for delta"),
        ("eval vc m= d=1 delta=0.1", 2, "m must be a number"),
        ("eval vc m=1 m=2", 2, "given twice"),
        ("eval vc 100", 2, "NAME=VALUE"),
        ("eval vc --m 100", 2, "NAME=VALUE"),
        ("eval vc m=1 d=1 delta=1 digits=5", 2, "--digits"),
        ("eval vc m=1 d=1 delta=1 --digits 10001", 2, "10,000"),
        ("eval vc m=1 d=1 delta=1 self=1", 2, "no parameter 'self'"),
        ("eval test_set n=100 k=1 delta=0.1", 2, "Did you mean m?"),
        ("compare test_set n=100 k=1 delta=0.1", 2, "Did you mean m?"),
        ("samples test_set eps=0.1 k=1 alpha=0.1", 2, "Did you mean delta?"),
        ("compare m=100 k=1 alpha=0.1", 2, "Did you mean delta?"),
        ("plan eps=0.1 risk=0 alpha=0.1", 2, "Did you mean delta?"),
        ("eval clopper_pearson m=100", 2, "Did you mean test_set?"),
        ("show Clopper-Pearson", 2, "Did you mean test_set?"),
        ("eval occam m=100 k=1 delta=0.1", 2, "d (the length of the hypothesis's description, in bits)"),
        ("solve vc m eps=0.1 delta=0.1", 2, "d (the VC dimension"),
        ("eval test_set m=100 rhat=0.015 delta=0.1", 2, "1.5 is not a count"),
        ("eval test_set m=100 k=1 rhat=0.02 delta=0.1", 2, "disagree"),
        ("eval hoeffding m=100 k=101 delta=0.1", 2, "cannot exceed"),
        ("eval hoeffding k=1 delta=0.1", 2, "needs a value for m ("),
        ("eval vc m=100 d=1 k=3 delta=0.1", 2, "no parameter 'k'"),
        ("plan epsilon=1%", 2, "risk (the true risk"),
        ("plan epsilon=1% risk=1%", 2, "risk must be under epsilon"),
        ("plan epsilon=1% risk=0.1% power=100%", 1, "power under 1"),
        ("eval m=100", 2, "name a bound"),
        ("eval sparcity", 2, "Did you mean sparsity"),
        ("eval", 2, "BOUND"),
        ("evl", 2, "Did you mean eval"),
        ("show \x1b[2J", 2, r"\x1b"),
        ("diff vc x", 2, "no parameter 'x'"),
        ("diff hypergeometric m", 2, "no derivative"),
        ("samples vc m=5", 2, "solved for"),
        ("samples vc d=-1", 2, "d must be at least 0"),
        ("samples vc_agnostic eps=0.01 rhat=0.02 d=1 delta=0.1", 1, "tends to 0.02"),
        ("samples vc_agnostic eps=0.01 rhat=0.02", 1, "its limit"),
        ("samples hypergeometric epsilon=.05 k=1 d=5 delta=.05", 1, "give g."),
        ("samples uniform_stability", 1, "does not fall"),
    ],
)
def test_a_failure_is_one_line_on_stderr(run, line, code, message):
    outcome, out, err = run(line)
    assert (outcome, out) == (code, "") and message in err and err.count("\n") == 1


@pytest.mark.parametrize("command", ["", "list", "show", "eval", "samples", "plan", "diff", "compare", "check"])
def test_help_has_examples_that_run(run, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, out, _ = run(f"{command} --help")
    examples = [shlex.split(line)[1:] for line in out.splitlines() if line.startswith("  symluck ")]
    assert code == 0 and examples
    if command not in ("compare", "check"):  # their own tests run theirs
        assert all(run(example)[0] == 0 for example in examples)


def test_version(run):
    assert run("--version")[:2] == (0, f"symluck {sl.__version__}\n")


def test_help_loads_no_sympy_and_the_package_no_numpy():
    script = (
        "import sys; from symluck.cli import main\n"
        "for command in ('', 'list', 'show', 'eval', 'samples', 'plan', 'diff', 'compare', 'check'):\n"
        "    main([*command.split(), '-h'])\n"
        "assert 'sympy' not in sys.modules\n"
        "from symluck import *; bounds.vc.evaluate(m=9, d=1, delta=1)\n"
        "assert not {'numpy', 'sklearn', 'matplotlib'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""


def test_evaluating_an_entry_imports_neither_the_parser_nor_the_solver():
    script = (
        "import sys; from symluck.cli import main; main('eval vc m=99 d=1 delta=0.05'.split())\n"
        "assert not {'symluck._symbolic.parsing.tokens', 'symluck.engine.rules'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""


def test_a_terminal_without_greek_letters():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([sys.executable, "-m", "symluck", "show", "margin"], capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (0, b"") and b"Theorems 8 and 17" in done.stdout


def test_a_formula_will_do_for_a_name(run):
    assert "m >= 100\n" in run("samples log(H/delta)/m epsilon=0.1 H=1000 delta=5%")[1]  # ln(20000) = 9.9
    assert as_json(run, "eval λ/m^2 λ=3 m=2")["upper"] == "0.75"
    assert as_json(run, "diff ln(m)/m m m=1")["upper"] == "1"
    assert as_json(run, "solve d/m d epsilon=0.1 m=100")["value"] == "10"
    assert as_json(run, "solve vc d epsilon=0.1 m=1e5 delta=5%")["value"] == "495"
    assert run("eval __import__('os') m=1")[0] == run("eval vcc m=1")[0] == 2


def test_samples_shows_its_working(run):
    code, out, _ = run("samples vc --form textbook --steps epsilon=0.01 d=10 delta=0.05")
    assert code == 0 and "Sauer's lemma" in out and "Passed" in out and "m >= 28504" in out
    assert "1.26 times the exact size" in " ".join(out.split())  # 457 (10 ln 1570 + ln 80) = 35632
    assert as_json(run, "samples vc --steps")["derivation"]["ok"]
    assert r"\textbf{Proposition.}" in run("samples vc --steps --latex")[1]
    assert "of order (d*log(1/epsilon) + log(1/delta))/epsilon" in run("samples vc --form order")[1]


def test_the_steps_are_the_proof_without_marks(run):
    out = run("samples vc --steps")[1]
    assert out.startswith(f"{sl.explain_sample_complexity(sl.bounds.vc)}\n\nPassed: ")
    assert "[symbolic" not in out


@pytest.mark.parametrize("flag", ["", "--json", "--latex"])
@pytest.mark.parametrize("line", ["samples vc d=3", "samples vc d=3 eps=0.1", "diff vc m"])
def test_every_output_notes_a_confidence_typed_for_delta(run, line, flag):
    assert "use delta=0.05" in " ".join(run(f"{line} delta=0.95 {flag}")[1].split())


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a POSIX shell")
@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("{} list >/dev/full", 2),
        ("{} list --json >&-", 2),
        ("MPLBACKEND=nonsense {} compare vc m=100 d=3 delta=0.05 --plot out.png", 0),
        ("COLUMNS=0 {} list", 0),
    ],
)
def test_an_odd_environment_gives_no_traceback(line, code, tmp_path):
    done = subprocess.run(
        line.format(f"{sys.executable} -m symluck"), shell=True, cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == code and "Traceback" not in done.stderr and "Exception" not in done.stderr
    assert "cannot write" in done.stderr if code else "vc" in done.stdout
