"""The four output formats. Text reaches them as t-strings, so users' text is always escaped."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from string.templatelib import Interpolation, Template
from typing import Literal

from bayesnull._util.checks import check_choice

type Format = Literal["text", "markdown", "latex", "html"]
type Line = Sequence[Template]
type Cells = Sequence[Sequence[str]]

_DECIMAL = re.compile(r"[0-9.]+")
_SCIENTIFIC = re.compile(r"(?<=\d)e\+?(-?)0*(\d+)")

# A hyphen that is a sign: before a number, or closing the notation JZS-.
_MINUS = re.compile(r"(?<![{\w-])-(?=[\d.]|inf)|(?<=JZS)-")
_INFINITY = re.compile(r"\binf\b")
_HYPOTHESIS = re.compile(r"\bH([01])\b")


class Markup:
    """Plain text, and the base of the other formats."""

    def write(self, template: Template) -> str:
        """Set a t-string, whose literal parts are the package's own words.

        An interpolation is escaped, unless it is another t-string or has one of these specs:

        - ``number``: text that holds numbers, such as a rounded value or a prior's notation
        - ``sub``: the same, as a subscript
        - ``symbol``: a statistical symbol, which may be the user's
        - ``words``: the package's own words, put together elsewhere
        """
        fields = [
            self.write(value)
            if type(value := field.value) is Template
            else _text_field(self, value, field.format_spec)
            if isinstance(value, str)
            else self._escape(format(value, field.format_spec))
            for field in template.interpolations
        ]
        return _frame(self, template.strings) % tuple(fields)

    def table(self, header: Line, rows: Iterable[Line], right: Sequence[bool]) -> str:
        """Lay out cells. `right` says which columns align to the right."""
        top, *body = (list(map(self.write, cells)) for cells in (header, *rows))
        return self._table(top, body, right)

    def _field(self, value: str, spec: str) -> str:
        match spec:
            case "number":
                # Most are bare decimals, which every format leaves alone.
                return value if _DECIMAL.fullmatch(value) else self._number(value)
            case "sub":
                return self._subscript(self._number(value))
            case "symbol":
                return self._italic(value)
            case "words":
                return _literal(self, value)
        return self._escape(format(value, spec))

    def _escape(self, text: str) -> str:
        """Keep text from being read as markup, and on one line."""
        return " ".join(text.split())

    def _italic(self, text: str) -> str:
        """Set a statistical symbol."""
        return self._escape(text)

    def _subscript(self, marked: str) -> str:
        """Lower text that is already marked up."""
        return f"_{marked}"

    def _number(self, text: str) -> str:
        """Set text that holds numbers as Python prints them."""
        text = self._escape(text)
        if "e" not in text:
            return text
        return _SCIENTIFIC.sub(lambda found: self._power(found[1] + found[2]), text)

    def _prose(self, text: str) -> str:
        """Set the package's own words, in which asterisks mark the statistical symbols."""
        # No escaping touches a private-use character, so one can keep each symbol's place.
        symbols = iter(re.findall(r"\*(\w+)\*", text))
        marked = self._number(re.sub(r"\*\w+\*", "\ue000", text))
        marked = re.sub("\ue000", lambda _: self._italic(next(symbols)), marked)
        return _HYPOTHESIS.sub(lambda found: self._hypothesis(found[1]), marked)

    def _hypothesis(self, digit: str) -> str:
        return f"H{digit}"

    def _power(self, exponent: str) -> str:
        return f"e{exponent}"

    def paragraphs(self, parts: Sequence[str]) -> str:
        """Put sentences one below another."""
        return "\n".join(parts)

    def _table(self, header: Sequence[str], rows: Cells, right: Sequence[bool]) -> str:
        rows = [header, *rows] if header else rows
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        pads = [str.rjust if aligned else str.ljust for aligned in right]
        lines = (zip(pads, line, widths, strict=True) for line in rows)
        return "\n".join("  ".join(pad(c, w) for pad, c, w in line).rstrip() for line in lines)


@lru_cache(maxsize=16_384)
def _text_field(markup: Markup, value: str, spec: str) -> str:
    """Set each text once, since a table's rounded numbers and words repeat."""
    return markup._field(value, spec)


@lru_cache(maxsize=1024)
def _frame(markup: Markup, literals: tuple[str, ...]) -> str:
    """Set a t-string's literal parts once for all rows, with %s in place of each field."""
    return "%s".join(_literal(markup, words).replace("%", "%%") for words in literals)


@lru_cache(maxsize=1024)
def _literal(markup: Markup, words: str) -> str:
    """Set the words between two fields, and keep the spaces at their ends."""
    return re.sub(r"\S(.*\S)?", lambda found: markup._prose(found[0]), words, flags=re.DOTALL)


class _Typeset(Markup):
    """A format that has real subscripts, minus signs and infinities."""

    _minus, _infinity = "−", "∞"

    def _number(self, text: str) -> str:
        signed = _MINUS.sub(lambda _: self._minus, super()._number(text))
        return _INFINITY.sub(lambda _: self._infinity, signed)

    def _hypothesis(self, digit: str) -> str:
        return f"H{self._subscript(digit)}"


class _Html(_Typeset):
    def _escape(self, text: str) -> str:
        # Notebooks typeset what stands between $ and $, or \( and \), in one element.
        return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(super()._escape(text), False))

    def _italic(self, text: str) -> str:
        return f"<i>{self._escape(text)}</i>"

    def _subscript(self, marked: str) -> str:
        return f"<sub>{marked}</sub>"

    def _power(self, exponent: str) -> str:
        return f" × 10<sup>{exponent}</sup>"

    def paragraphs(self, parts: Sequence[str]) -> str:
        if len(parts) == 1:
            return parts[0]
        return "\n".join(part if part.startswith("<table>") else f"<p>{part}</p>" for part in parts)

    def _table(self, header: Sequence[str], rows: Cells, right: Sequence[bool]) -> str:
        def line(tag: str, cells: Sequence[str]) -> str:
            sides = ("right" if aligned else "left" for aligned in right)
            parts = zip(sides, cells, strict=True)
            joined = "".join(f'<{tag} style="text-align: {s}">{c}</{tag}>' for s, c in parts)
            return f"<tr>{joined}</tr>"

        body = "\n".join(line("td", cells) for cells in rows)
        head = f"<thead>{line('th', header)}</thead>\n" if header else ""
        return f"<table>\n{head}<tbody>\n{body}\n</tbody>\n</table>"


# Entities work in every dialect. Backslashes do not, and some read \[ as the start of maths.
_MARKDOWN = re.compile(
    r"""[\\`*|~$^@#{]
    | (?<![^\W_])_ | _(?![^\W_])   # emphasis, which an underscore inside a word never starts
    | \](?=[(\[]) | \[(?![-\d])    # links, but not intervals
    | :(?=\S) | (?<=www)\.         # bare links and emoji
    | ^[-+](?=\s)                  # bullets
    """,
    re.VERBOSE,
)


def _entity(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"


class _Markdown(_Html):
    """Markdown has no subscripts or superscripts of its own, so it borrows HTML's."""

    def _escape(self, text: str) -> str:
        text = html.escape(Markup._escape(self, text), quote=False)
        text = _MARKDOWN.sub(_entity, text)
        return re.sub(r"^\d(?=\d*[.)] )", _entity, text)  # A numbered list.

    def _italic(self, text: str) -> str:
        return f"*{self._escape(text)}*"

    def paragraphs(self, parts: Sequence[str]) -> str:
        return "\n\n".join(parts)

    def _table(self, header: Sequence[str], rows: Cells, right: Sequence[bool]) -> str:
        rule = ["--:" if aligned else ":--" for aligned in right]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))


# pdfLaTeX has no text glyphs for these.
_MATHS = {
    letter: "\\" + (name.title() if letter.isupper() else name)
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    for name in [unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")]
} | {"×": r"\times", "−": "-", "′": "'", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "∞": r"\infty"}
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "²": r"\textsuperscript{2}",
    }
    | {character: rf"\ensuremath{{{maths}}}" for character, maths in _MATHS.items()}
)


class _Latex(_Typeset):
    _minus, _infinity = r"\ensuremath{-}", r"\ensuremath{\infty}"

    def _escape(self, text: str) -> str:
        return re.sub("-(?=-)", "-{}", super()._escape(text).translate(_LATEX))

    def _italic(self, text: str) -> str:
        return rf"\textit{{{self._escape(text)}}}"

    def _subscript(self, marked: str) -> str:
        return rf"\textsubscript{{{marked}}}"

    def _number(self, text: str) -> str:
        return super()._number(text).replace(r"\textasciitilde{}", r"\ensuremath{\sim}")

    def _power(self, exponent: str) -> str:
        return rf"\ensuremath{{{{}}\times 10^{{{exponent}}}}}"

    def paragraphs(self, parts: Sequence[str]) -> str:
        return "\n\n".join(parts)

    def _table(self, header: Sequence[str], rows: Cells, right: Sequence[bool]) -> str:
        # The braces stop a row that starts with [ or * from extending the line break before it.
        top, *body = ("{}" + " & ".join(cells) + r" \\" for cells in (header, *rows))
        columns = "".join("r" if aligned else "l" for aligned in right)
        lines = [r"\hline", top, r"\hline", *body, r"\hline"]
        return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *lines, r"\end{tabular}"])


_FORMATS = {"text": Markup(), "markdown": _Markdown(), "latex": _Latex(), "html": _Html()}


def joined(separator: str, parts: Iterable[Template]) -> Template:
    """Join t-strings, as `str.join` does strings."""
    return Template(*[piece for part in parts for piece in (separator, Interpolation(part))][1:])


def markup_for(format: Format) -> Markup:
    """Look a format up by name."""
    check_choice(format, "format", _FORMATS)
    return _FORMATS[format]
