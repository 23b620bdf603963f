"""The four output formats. Every piece of users' text goes through `escape`."""

import html
import re
from collections.abc import Sequence
from typing import Literal, TypeAlias

from bayesnull.errors.checks import check_choice

Format: TypeAlias = Literal["text", "markdown", "latex", "html"]
Cells: TypeAlias = Sequence[Sequence[str]]

_SCIENTIFIC = re.compile(r"(?<=\d)e\+?(-?)0*(\d+)")


class Markup:
    """Plain text, and the base of the other formats."""

    def escape(self, text: str) -> str:
        """Keep text from being read as markup, and on one line."""
        return " ".join(text.split())

    def italic(self, text: str) -> str:
        """Set a statistical symbol."""
        return self.escape(text)

    def subscript(self, marked: str) -> str:
        """Lower text that is already marked up."""
        return f"_{marked}"

    def number(self, text: str) -> str:
        """Set text that holds numbers as Python prints them."""
        return _SCIENTIFIC.sub(lambda found: self._power(found[1] + found[2]), self.escape(text))

    def _power(self, exponent: str) -> str:
        return f"e{exponent}"

    def paragraphs(self, parts: Sequence[str]) -> str:
        """Put sentences one below another."""
        return "\n".join(parts)

    def table(self, header: Sequence[str], rows: Cells, right: Sequence[bool]) -> str:
        """Lay out marked-up cells. `right` says which columns align to the right."""
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        pads = [str.rjust if aligned else str.ljust for aligned in right]
        lines = (zip(pads, line, widths, strict=True) for line in (header, *rows))
        return "\n".join("  ".join(pad(c, w) for pad, c, w in line).rstrip() for line in lines)


class _Html(Markup):
    def escape(self, text: str) -> str:
        # Notebooks typeset whatever stands between two dollar signs in one element.
        return html.escape(super().escape(text)).replace("$", "<span>$</span>")

    def italic(self, text: str) -> str:
        return f"<i>{self.escape(text)}</i>"

    def subscript(self, marked: str) -> str:
        return f"<sub>{marked}</sub>"

    def number(self, text: str) -> str:
        return re.sub(r"\binf\b", "∞", super().number(text))

    def _power(self, exponent: str) -> str:
        return f" × 10<sup>{exponent}</sup>"

    def paragraphs(self, parts: Sequence[str]) -> str:
        return parts[0] if len(parts) == 1 else "\n".join(f"<p>{part}</p>" for part in parts)

    def table(self, header: Sequence[str], rows: Cells, right: Sequence[bool]) -> str:
        def line(tag: str, cells: Sequence[str]) -> str:
            sides = ("right" if aligned else "left" for aligned in right)
            parts = zip(sides, cells, strict=True)
            joined = "".join(f'<{tag} style="text-align: {s}">{c}</{tag}>' for s, c in parts)
            return f"<tr>{joined}</tr>"

        body = "\n".join(line("td", cells) for cells in rows)
        return f"<table>\n<thead>{line('th', header)}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"


class _Markdown(_Html):
    """Markdown has no subscripts or superscripts of its own, so it borrows HTML's."""

    def escape(self, text: str) -> str:
        text = html.escape(Markup.escape(self, text), quote=False)
        text = re.sub(r"[\\`*_\[\]#]", r"\\\g<0>", text)
        # Not every dialect honours a backslash before these, or before the parts of a bare link.
        text = re.sub(r"[|~$^@]|:(?=\S)|(?<=www)\.", lambda found: f"&#{ord(found[0])};", text)
        return re.sub(r"^(\d+(?=[.)] )|(?=[-+] ))", r"\1\\", text)

    def italic(self, text: str) -> str:
        return f"*{self.escape(text)}*"

    def paragraphs(self, parts: Sequence[str]) -> str:
        return "\n\n".join(parts)

    def table(self, header: Sequence[str], rows: Cells, right: Sequence[bool]) -> str:
        rule = ["--:" if aligned else ":--" for aligned in right]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))


_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "×": r"$\times$",
        "−": "$-$",
        "²": r"\textsuperscript{2}",
        "′": "$'$",
    }
)


class _Latex(Markup):
    def escape(self, text: str) -> str:
        return super().escape(text).translate(_LATEX).replace("--", "-{}-")

    def italic(self, text: str) -> str:
        return rf"\textit{{{self.escape(text)}}}"

    def subscript(self, marked: str) -> str:
        return rf"\textsubscript{{{marked}}}"

    def number(self, text: str) -> str:
        text = re.sub(r"(?<![{\w])-(?=[\d.]|inf)", r"\\ensuremath{-}", super().number(text))
        return re.sub(r"\binf\b", r"\\ensuremath{\\infty}", text)

    def _power(self, exponent: str) -> str:
        return rf"\ensuremath{{{{}}\times 10^{{{exponent}}}}}"

    def paragraphs(self, parts: Sequence[str]) -> str:
        return "\n\n".join(parts)

    def table(self, header: Sequence[str], rows: Cells, right: Sequence[bool]) -> str:
        # The braces stop a row that starts with [ or * from extending the line break before it.
        top, *body = ("{}" + " & ".join(cells) + r" \\" for cells in (header, *rows))
        columns = "".join("r" if aligned else "l" for aligned in right)
        lines = [r"\hline", top, r"\hline", *body, r"\hline"]
        return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *lines, r"\end{tabular}"])


_FORMATS = {"text": Markup(), "markdown": _Markdown(), "latex": _Latex(), "html": _Html()}


def markup_for(format: Format) -> Markup:
    """Look a format up by name."""
    check_choice(format, "format", _FORMATS)
    return _FORMATS[format]
