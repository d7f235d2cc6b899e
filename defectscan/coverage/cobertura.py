"""Cobertura XML, as coverage.py and gcovr write it."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import PureWindowsPath
from typing import NoReturn
from xml.parsers import expat

from defectscan.coverage.lines import LineCoverage, ReportedFile
from defectscan.errors import CoverageError


def read_cobertura(chunks: Iterable[str], wanted: Callable[[str], bool]) -> Iterator[ReportedFile]:
    """One item a `<class>`. No document tree is built, and no DTD is fetched."""
    handler, parser = _Handler(wanted), expat.ParserCreate()
    parser.StartElementHandler = handler.start
    parser.EndElementHandler = handler.end
    parser.CharacterDataHandler = handler.text
    parser.EntityDeclHandler = _refuse_entity
    for chunk in chunks:
        try:
            parser.Parse(chunk)
        except expat.ExpatError as error:
            raise CoverageError(f"is not well-formed XML: {error}.") from error
        except (KeyError, OverflowError, ValueError) as error:
            raise CoverageError(
                f"is not Cobertura XML: line {parser.CurrentLineNumber} lacks a class's filename,"
                " or a line's number and hits."
            ) from error
        yield from handler.take_finished()
    try:
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise CoverageError("is cut short: its XML has no end. Write it again.") from error
    yield from handler.take_finished()


def _refuse_entity(name: str, *_: object) -> NoReturn:
    raise CoverageError(f"declares the XML entity '{name}'. Entities are not expanded.")


class _Handler:
    def __init__(self, wanted: Callable[[str], bool]) -> None:
        self._wanted = wanted
        self._keeps_lines = True
        self._finished: list[ReportedFile] = []
        self._roots: list[str] = []
        self._in_root = False
        self._filename = ""
        self._method: str | None = None
        self._hits: dict[int, float] = {}
        self._function_lines: dict[str, int] = {}

    def take_finished(self) -> list[ReportedFile]:
        finished, self._finished = self._finished, []
        return finished

    def start(self, element: str, attributes: dict[str, str]) -> None:
        if element == "line" and self._keeps_lines:
            line = int(attributes["number"])
            self._hits[line] = max(float(attributes["hits"]), self._hits.get(line, 0))
            if self._method:
                self._function_lines.setdefault(self._method, line)
        elif element == "method":
            self._method = attributes.get("name")
        elif element == "class":
            self._filename, self._hits, self._function_lines = attributes["filename"], {}, {}
            self._keeps_lines = self._wanted(self._filename)
        elif element == "source":
            self._roots.append("")
            self._in_root = True

    def text(self, text: str) -> None:
        if self._in_root:
            self._roots[-1] += text

    def end(self, element: str) -> None:
        if element == "method":
            self._method = None
        elif element == "class":
            lines = LineCoverage.of([*self._hits], [*self._hits.values()])
            self._finished.append(ReportedFile(self._paths(), lines, self._function_lines))
        elif element == "source":
            self._in_root = False

    def _paths(self) -> tuple[str, ...]:
        # This class also knows `/` for the start of an absolute path.
        if not self._roots or PureWindowsPath(self._filename).anchor:
            return (self._filename,)
        return tuple(f"{root.strip() or '.'}/{self._filename}" for root in self._roots)
