"""A Word document, set from the HTML that the other presenters write."""

import os
import re
from collections.abc import Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element, fromstring

from docx import Document
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt

from bayesnull._util.checks import check_limit
from bayesnull._util.progress import blocks

_MOST_ROWS = 10_000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOTE = (
    "<i>Note.</i> <i>B</i> is the Bayes factor for H<sub>1</sub> over H<sub>0</sub>. RR is the "
    "range of sizes of H<sub>1</sub> over which the conclusion holds."
)
# At the table's type size, in inches.
_LETTER, _PADDING, _LONGEST_LINE = 0.068, 0.17, 24


def write_document(
    table: str, sentences: str, methods: str, target: str | os.PathLike[str] | IO[bytes]
) -> None:
    """Write an APA table, then the results and the methods."""
    rows = table.count("<tr>") - 1
    check_limit(rows, _MOST_ROWS, "The number of rows in a Word file", "Filter the table first.")
    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    font = document.styles["Normal"].font
    font.name, font.size = "Times New Roman", Pt(12)
    document.add_paragraph().add_run("Table 1").bold = True
    document.add_paragraph().add_run("Bayes Factors").italic = True
    _add_table(document, _parsed(table))
    note = document.add_paragraph()
    note.paragraph_format.space_before = Pt(6)
    _add_runs(note, _parsed(_NOTE), Pt(10))
    for heading, html in (("Results", sentences), ("Method", methods)):
        document.add_paragraph().add_run(heading).bold = True
        text = _parsed(html)
        for paragraph in _watched(text.findall("p") or [text], heading):
            _add_runs(document.add_paragraph(), paragraph)
    document.save(os.fspath(target) if isinstance(target, os.PathLike) else target)


def _watched(elements: list[Element], label: str) -> Iterator[Element]:
    for block in blocks(len(elements), 100, label):
        yield from elements[block]


def _parsed(html: str) -> Element:
    return fromstring(f"<div>{_NOT_IN_XML.sub('\ufffd', html)}</div>")


def _add_runs(paragraph: Any, element: Element, size: Pt | None = None, *outer: str) -> None:
    tags = (*outer, element.tag)

    def add(text: str | None) -> None:
        if text:
            font = paragraph.add_run(text).font
            if size or "i" in tags:
                font.size, font.italic = size, "i" in tags or None
            if "sub" in tags or "sup" in tags:
                setattr(font, "superscript" if "sup" in tags else "subscript", True)

    add(element.text)
    for child in element:
        _add_runs(paragraph, child, size, *tags)
        add(child.tail)


def _add_table(document: Any, html: Element) -> None:
    lines = list(html.iter("tr"))
    widths = [
        _PADDING
        + _LETTER * min(max(len("".join(cell.itertext())) for cell in column), _LONGEST_LINE)
        for column in zip(*lines, strict=True)
    ]
    page = document.sections[0]
    page.left_margin = page.right_margin = Inches(1)
    if sum(widths) > page.page_width.inches - 2:
        page.orientation = WD_ORIENT.LANDSCAPE
        page.page_width, page.page_height = page.page_height, page.page_width
    squeeze = min(1.0, (page.page_width.inches - 2) / sum(widths))
    table = document.add_table(0, 0)
    for width in widths:
        table.add_column(Inches(width * squeeze))
    for number, line in enumerate(_watched(lines, "Word table")):
        for cell, source in zip(table.add_row().cells, line, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(2)
            if "right" in source.attrib["style"]:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            _add_runs(paragraph, source, Pt(round(20 * squeeze) / 2 if squeeze > 0.7 else 7))
            if number in (0, len(lines) - 1):
                _rule(cell, ("bottom",) if number else ("top", "bottom"))


def _rule(cell: Any, sides: tuple[str, ...]) -> None:
    # python-docx has no property for borders, so they are set in its XML.
    borders = OxmlElement("w:tcBorders")
    for side in sides:
        borders.append(OxmlElement(f"w:{side}", {qn("w:val"): "single", qn("w:sz"): "6"}))
    cell._tc.get_or_add_tcPr().append(borders)
