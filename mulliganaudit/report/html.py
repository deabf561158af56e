"""Documents as HTML that needs no other file and runs no script."""

import base64
from functools import cache
from importlib.resources import files

import jinja2

from .charts import to_png
from .document import Chart, Document
from .words import printable


def to_html(document: Document, *, whole_page: bool = True) -> str:
    """A page of its own, or a fragment that takes its colours from the notebook around it."""
    blocks = document.illustrated
    return _template().render(title=document.title, blocks=blocks, whole_page=whole_page)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True,
        finalize=_finalized,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["inline_image"] = _inline_image
    environment.filters["kind"] = lambda block: type(block).__name__
    source = files(__package__).joinpath("report.html.jinja").read_text(encoding="utf-8")
    return environment.from_string(source)


def _finalized(text: str) -> str:
    """Folded blocks come back rendered, as markup."""
    return text if hasattr(text, "__html__") else printable(text)


def _inline_image(chart: Chart) -> str:
    return "data:image/png;base64," + base64.b64encode(to_png(chart)).decode()
