"""A sheet as HTML and as Markdown."""

from collections.abc import Iterator, Sequence

from symluck._text import html_text, markdown_text
from symluck.report._layout import Grid, Sheet


def as_html(sheet: Sheet) -> str:
    """HTML for a notebook. The classes keep MathJax away from dollar signs in names."""
    parts = ['<div class="tex2jax_ignore mathjax_ignore">', f"<p><b>{html_text(sheet.title)}</b></p>"]
    for grid in sheet.grids:
        parts += ["<table>", f"<thead>{_html_line(grid.header, grid.columns, 'th')}</thead>", "<tbody>"]
        for section in grid.sections:
            if section.heading:
                across = f'colspan="{len(grid.columns)}" style="text-align:left;font-weight:normal"'
                parts.append(
                    f"<tr><th {across}><b>{html_text(section.heading)}.</b> {html_text(section.remark)}</th></tr>"
                )
            parts += [_html_line(cells, grid.columns, "td") for cells in section.lines]
        parts += ["</tbody>", "</table>"]
    parts += [f"<p>{html_text(note)}</p>" for note in sheet.notes]
    return "\n".join([*parts, "</div>"])


def _html_line(cells: Sequence[str], columns: str, tag: str) -> str:
    styles = ("text-align:right;white-space:nowrap" if kind == "r" else "text-align:left" for kind in columns)
    inner = (f'<{tag} style="{style}">{html_text(cell)}</{tag}>' for cell, style in zip(cells, styles, strict=True))
    return f"<tr>{''.join(inner)}</tr>"


def as_markdown(sheet: Sheet) -> str:
    """Markdown with GitHub's pipe tables."""
    tables = ("\n".join(_markdown_lines(grid)) for grid in sheet.grids)
    return "\n\n".join([f"**{markdown_text(sheet.title)}**", *tables, *map(markdown_text, sheet.notes)]) + "\n"


def _markdown_lines(grid: Grid) -> Iterator[str]:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    yield line([markdown_text(cell) for cell in grid.header])
    yield line(["---:" if kind == "r" else ":---" for kind in grid.columns])
    for section in grid.sections:
        if section.heading:
            remark = markdown_text(section.remark)
            yield line([f"**{markdown_text(section.heading)}**", *[""] * (len(grid.columns) - 2), remark])
        for cells in section.lines:
            yield line([markdown_text(cell) for cell in cells])
