"""Sphinx's settings. From the top of the checkout, ``sphinx-build -W -c docs . build/site`` builds the manual."""

from pathlib import Path
from typing import Any

from docutils import nodes
from numpydoc.xref import DEFAULT_LINKS
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx

import symluck

project = "symluck"
release = symluck.__version__
extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc", "myst_nb"]

# The source folder is the whole checkout, so that a link between docs/ and notebooks/ is the same on the site and in
# the repository.
root_doc = "docs/index"
include_patterns = ["docs/**.md", "docs/**.rst", "notebooks/*.md", "notebooks/*.ipynb"]
exclude_patterns = [".*", "**/.*", "build", "docs/_site"]
# A full path, as autosummary starts from the source folder and the theme from this one.
templates_path = [str(Path(__file__).parent / "_site" / "templates")]

myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_fence_as_directive = ["math"]
myst_heading_anchors = 4
# pytest runs the notebooks. The site shows their stored outputs.
nb_execution_mode = "off"
nb_render_markdown_format = "myst"
nb_merge_streams = True
mathjax4_config = {"output": {"linebreaks": {"inline": False}}}

default_role = "py:obj"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
numpydoc_show_class_members = False
numpydoc_class_members_toctree = False
numpydoc_xref_param_type = True
numpydoc_xref_ignore = "all"
# numpydoc's own links lead to other projects' manuals, which would need the network.
numpydoc_xref_aliases = {word: word for word in DEFAULT_LINKS} | {
    name: f"{module.__name__}.{name}"
    for module in (symluck.data, symluck.experiments, symluck.proofs, symluck)
    for name in module.__all__
    if name[0].isupper()
}
smartquotes = False  # a quoted word in a docstring is a Python string
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"symluck {release}"
html_static_path = ["_site/static"]
html_css_files = ["manual.css"]
html_additional_pages = {"index": "redirect.html"}
html_show_copyright = False
html_copy_source = False

_PREFIXES = {"sl.": "symluck.", "ex.": "symluck.experiments.", "": "symluck."}


def _link_public_names(app: Sphinx, page: nodes.document) -> None:
    """Link inline code such as ``sl.certify`` to the reference. Sphinx leaves a name that it lacks as plain code."""
    if app.env.docname.startswith("docs/reference"):
        return
    for code in list(page.findall(nodes.literal)):
        name = code.astext().partition("(")[0]
        if "." in name and not isinstance(code.parent, nodes.title | nodes.reference | pending_xref):
            short = next(prefix for prefix in _PREFIXES if name.startswith(prefix))
            target = _PREFIXES[short] + name.removeprefix(short).removeprefix("symluck.")
            code.replace_self(pending_xref("", code.deepcopy(), refdomain="py", reftype="obj", reftarget=target))


def _trim_examples(app: Sphinx, page: nodes.document) -> None:
    """Drop the blank line that doctest needs before the end of a Markdown code block."""
    for block in page.findall(nodes.literal_block):
        if block.rawsource.startswith(">>>"):
            block.rawsource = block.rawsource.rstrip()
            block[:] = [nodes.Text(block.rawsource)]


def _skip_foreign(app: Sphinx, what: str, name: str, member: Any, skip: bool, options: Any) -> bool | None:
    """Leave out what a class has from SymPy, scikit-learn or Python, and the fields that its docstring describes."""
    function = getattr(member, "fget", None) or getattr(member, "func", None) or member
    ours = callable(function) and (getattr(function, "__module__", None) or "").startswith("symluck")
    return True if not ours or name in ("eval", "fdiff", "doit") else None


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _link_public_names)
    app.connect("doctree-read", _trim_examples)
    app.connect("autodoc-skip-member", _skip_foreign)
