"""The manual says what the package does. Its Python examples run as doctests."""

import json
import re
import runpy
import shlex
from pathlib import Path

import pytest

import symluck as sl
from symluck.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "notebooks" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def read(path):
    return path.read_text(encoding="utf-8")


def cells(notebook):
    return json.loads(read(notebook))["cells"]


def markdown(path):
    if path.suffix != ".ipynb":
        return read(path)
    return "\n".join("".join(cell["source"]) for cell in cells(path) if cell["cell_type"] == "markdown")


def test_the_catalogue_page_is_current():
    generated = runpy.run_path(str(ROOT / "docs" / "generate.py"))["catalogue_page"]()
    assert read(ROOT / "docs" / "catalogue.md") == generated, "run: python docs/generate.py"


@pytest.mark.parametrize(
    ("command", "shown"),
    re.findall(r"```console\n\$ symluck (.*)\n((?:.*\n)*?)```", read(ROOT / "docs" / "command-line.md")),
)
def test_a_console_example(command, shown, capsys):
    main(shlex.split(command))
    assert "".join(capsys.readouterr()).split() == shown.split()


@pytest.mark.parametrize("page", [ROOT / "README.md", ROOT / "docs" / "index.md"], ids=lambda page: page.name)
def test_the_first_command_proves_the_formula_shown(page, capsys):
    shown = re.search(r"\$\$\s*(.*?)\s*\$\$", read(page), re.DOTALL)[1]
    assert main(shlex.split(re.search(r"symluck (samples .*)", read(page))[1])) == 0
    assert shown in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES + NOTEBOOKS, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([\w./-]+\.\w+)(?:#([\w-]+))?\)", markdown(page)):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", markdown(page.parent / target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], anchor


def test_the_readme_lists_every_page():
    pages = {page.name for page in (ROOT / "docs").glob("*.md")} - {"index.md"}
    assert not {name for name in pages if f"(docs/{name})" not in read(ROOT / "README.md")}


def test_the_manual_names_every_result():
    manual = "".join(map(read, PAGES))
    assert not [name for name in (*sl.results, *sl.proofs.outside) if f"`{name}`" not in manual]


def test_the_citation_has_the_version():
    assert f"version: {sl.__version__}\n" in read(ROOT / "CITATION.cff")


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.name)
def test_a_notebook_is_small_stored_and_indexed(notebook):
    assert notebook.stat().st_size < 400_000 and '"image/png"' in read(notebook)
    assert notebook.name in read(ROOT / "notebooks" / "README.md")


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.name)
def test_every_figure_has_alternative_text(notebook):
    for cell in cells(notebook):
        if any("image/png" in output.get("data", ()) for output in cell.get("outputs", ())):
            assert cell["metadata"]["mystnb"]["image"]["alt"]
