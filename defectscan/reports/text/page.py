"""Lays out lines within a terminal's width. Everything given to a page is shown as plain text."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from defectscan.records.source import Skip
from defectscan.reports import View
from defectscan.reports.wording import counted, printable

# Select Graphic Rendition codes. Importing a styling library would outlast a hook's whole report.
PLAIN, BOLD, DIM, RED, GREEN, YELLOW, CYAN = "", "1", "2", "31", "32", "33", "36"

GAP = "  "
_NARROWEST = 40
_DEEPEST_NOTE = 14
_SKIPS_LISTED = 10


class ListedModule(NamedTuple):
    """One module in a listing."""

    figures: Sequence[str]
    location: str
    name: str = ""
    notes: Sequence[tuple[Sequence[str], str]] = ()  # each some phrases and their style
    style: str = PLAIN  # of the figures


class Page:
    def __init__(self, view: View) -> None:
        self.width = max(view.width, _NARROWEST)
        self._view = view
        self._lines: list[str] = []

    def location(self, path: str, line: int | None = None) -> str:
        return f"{self._view.path_prefix}{path}{'' if line is None else f':{line}'}"

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def say(self, text: str | None, style: str = PLAIN, indent: int = 0, lead: str = "") -> None:
        """Wrapped prose. A lead stands before the first line, and the others align after it."""
        self._flow([text or ""], style, " " * indent + lead)

    def place(self, location: str, indent: int = 0, style: str = CYAN) -> None:
        """A location on a line of its own. It gives up its indent rather than be cut."""
        location = printable(location)
        self._add((" " * min(indent, self.width - _cells(location)), PLAIN), (location, style))

    def code(self, line: str, style: str) -> None:
        """A line of source. It is neither wrapped nor cut, since any part may be what matters."""
        self._add((printable(line).rstrip(), style))

    def listing(self, heading: ListedModule, entries: Sequence[ListedModule]) -> None:
        """Figures, location and name in columns, as far as each row allows, with notes below."""
        rows = [heading, *entries]
        sizes = [max(map(len, column)) for column in zip(*(r.figures for r in rows), strict=True)]
        indent = sum(sizes) + len(GAP) * len(sizes)
        column = _location_column(rows, self.width - indent - len(GAP))
        for row in rows:
            figures = GAP.join(map(str.rjust, row.figures, sizes)) + GAP
            self._entry(row, figures, column, is_heading=row is heading)
            for phrases, style in row.notes:
                self._flow(phrases, style, " " * min(indent, _DEEPEST_NOTE))

    def table(self, rows: Sequence[Sequence[str]], bold_row: int | None = None) -> None:
        """A heading and rows, each a label and figures. Columns that do not fit continue below."""
        columns = [[printable(cell) for cell in column] for column in zip(*rows, strict=True)]
        labels = [label.ljust(max(map(len, columns[0]))) for label in columns[0]]
        blocks = [labels]
        for column in columns[1:]:
            size = len(GAP) + max(map(len, column))
            if blocks[-1] is not labels and len(blocks[-1][0]) + size > self.width:
                blocks.append(labels)
            blocks[-1] = [
                line + cell.rjust(size) for line, cell in zip(blocks[-1], column, strict=True)
            ]
        for block in blocks:
            self.gap()
            for index, line in enumerate(block):
                self._add((line.rstrip(), {bold_row: BOLD, 0: DIM}.get(index, PLAIN)))

    def skips(self, skipped: Sequence[Skip]) -> None:
        if not skipped:
            return
        self.say(f"Skipped {counted(len(skipped), 'file')}:", YELLOW)
        for skip in skipped[:_SKIPS_LISTED]:
            self.place(self.location(skip.path), 2)
            self.say(skip.reason, DIM, 4)
        if (others := len(skipped) - _SKIPS_LISTED) > 0:
            self.say(f"and {others:,} more, which --format json lists", DIM, 2)

    def content(self) -> bytes:
        return ("\n".join(self._lines).rstrip("\n") + "\n").encode()

    def _flow(self, phrases: Sequence[str], style: str, margin: str) -> None:
        for line in _wrapped(phrases, self.width - len(margin)):
            self._add((margin, PLAIN), (line, style))
            margin = " " * len(margin)

    def _entry(self, row: ListedModule, figures: str, column: int, *, is_heading: bool) -> None:
        location, name = printable(row.location), printable(row.name)
        styles = (DIM, DIM, DIM) if is_heading else (row.style, CYAN, BOLD)
        used = _cells(location)
        spare = self.width - len(figures) - used
        if spare < 0:
            self._add((figures.rstrip(), styles[0]))
            self.place(row.location, len(figures))
        elif name and len(GAP) + _cells(name) <= spare:
            padding = GAP + " " * min(column - used, spare - len(GAP) - _cells(name))
            self._add(
                (figures, styles[0]), (location, styles[1]), (padding, PLAIN), (name, styles[2])
            )
            return
        else:
            self._add((figures, styles[0]), (location, styles[1]))
        self.say(row.name, styles[2], min(len(figures), self.width // 2))

    def _add(self, *parts: tuple[str, str]) -> None:
        if self._view.colour:
            line = "".join(
                f"\x1b[{style}m{text}\x1b[0m" if style else text for text, style in parts
            )
        else:
            line = "".join([text for text, _ in parts])
        self._lines.append(_without_commands(line))


def _without_commands(line: str) -> str:
    """CI runners obey a logged line that starts with `::` or holds `##[`."""
    if line.lstrip().startswith("::"):
        line = line.replace("::", "\N{PROPORTION}", 1)
    return line.replace("##[", "#\N{MUSIC SHARP SIGN}[")


def _location_column(rows: Sequence[ListedModule], room: int) -> int:
    """The width of the locations' column that leaves the fewest names out of line."""
    # A row lines up for any width from its location's to what its name leaves over.
    changes = [0] * (max(room, 0) + 2)
    for row in rows:
        least, most = len(row.location), room - len(row.name)
        if least <= most:
            changes[least] += 1
            changes[most + 1] -= 1
    aligned = list(accumulate(changes))
    return aligned.index(max(aligned))


def _cells(text: str) -> int:
    """How many columns of a terminal the text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _wrapped(phrases: Sequence[str], width: int) -> Iterator[str]:
    """Phrases with semicolons between, breaking inside one only if it is longer than a line."""
    line = ""
    for number, phrase in enumerate(phrases, 1):
        text = printable(phrase) + (";" if number < len(phrases) else "")
        for piece in [text] if _cells(text) <= width else _words(text, width):
            if line and _cells(line) + 1 + _cells(piece) > width:
                yield line
                line = ""
            line = f"{line} {piece}" if line else piece
    if line:
        yield line


def _words(text: str, width: int) -> Iterator[str]:
    for word in text.split():
        if _cells(word) <= width:
            yield word
        else:
            from rich.cells import chop_cells

            yield from chop_cells(word, max(width, 2))
