import csv
import io
import re
import sys
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mulliganaudit.report import document as doc
from mulliganaudit.report.html import to_html
from mulliganaudit.report.markdown import to_markdown
from mulliganaudit.report.terminal import to_text
from mulliganaudit.report.words import factor, percent
from tests.report.samples import HOSTILE, Named, document_naming

FORUM = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    """The tags, addresses and visible text of some HTML."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        if text.strip() and self.lasttag != "style":
            self.texts.append(text.strip())


def without_charts(document):
    blocks = [block for block in document.blocks if not isinstance(block, doc.Chart)]
    return doc.Document(document.title, blocks)


def assert_only_text_differs(render, name):
    plain = Page(render(without_charts(document_naming("Plain"))))
    page = Page(render(without_charts(document_naming(name))))
    assert page.tags == plain.tags
    assert page.texts == [text.replace("Plain", name) for text in plain.texts]


@pytest.mark.parametrize("name", HOSTILE)
def test_names_stay_text_in_html_and_markdown(name):
    assert_only_text_differs(to_html, name)
    assert_only_text_differs(lambda document: FORUM.render(to_markdown(document)), name)


@given(st.lists(st.text("a1_*`[]()<>|\\#-+.!&;~=:/", min_size=1), min_size=1, max_size=3))
def test_any_punctuation_survives_a_markdown_parser(words):
    name = " ".join(words)
    assert_only_text_differs(lambda document: FORUM.render(to_markdown(document)), name)


@pytest.mark.parametrize("name", HOSTILE)
def test_names_stay_text_in_the_terminal(name):
    assert repr(Named(name)).count(name) == 9


def test_the_terminal_spells_out_control_characters():
    text = repr(Named("\x1b[2Jgone\u202e"))
    assert "\x1b" not in text
    assert r"\x1b[2Jgone\u202e" in text


def test_a_wide_table_never_breaks_a_number():
    numbers = [f"{1234567890 + column:,}" for column in range(12)]
    table = doc.Table(["Name", *"abcdefghijkl"], [["a long name of a model", *numbers]])
    assert re.findall(r"\d[\d,]+", to_text(doc.Document("Wide", [table]))) == numbers


def test_an_html_report_needs_no_other_file(tmp_path):
    Named(HOSTILE[4]).save_report(tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text()
    page = Page(html)
    assert len(page.addresses) == 3
    assert all(address.startswith("data:image/png;base64,iVBOR") for address in page.addresses)
    assert "script" not in page.tags
    assert "url(" not in html


@pytest.mark.parametrize(
    ("name", "cell"), [("=1+1", "'=1+1"), (" @x", "' @x"), ("-2+3", "'-2+3"), ("a,b", "a,b")]
)
def test_csv_holds_no_formula(tmp_path, name, cell):
    Named(name).save_report(tmp_path / "table.csv")
    rows = list(csv.reader(io.StringIO((tmp_path / "table.csv").read_text())))
    assert rows == [["name", "games", "share"], [cell, "-12", ""]]


def test_plot_draws_the_values_and_needs_no_pyplot(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    bars, lines = Named("龍").plot().axes[:2]
    assert [bar.get_height() for bar in bars.patches[:2]] == [1, 2]
    assert list(lines.lines[0].get_xdata()) == [1, 10, 100]


def test_rounding_never_claims_certainty():
    assert [percent(share) for share in (0, 1e-9, 1 - 1e-9)] == ["0.0%", "<0.1%", ">99.9%"]
    assert [factor(log10) for log10 in (2, 17.695994, 999.99999)] == ["100", "4.97e17", "1.00e1000"]
