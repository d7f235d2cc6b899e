"""The scanned code as one list of statements, with an index to find like ones."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from defectscan.languages import known_language
from defectscan.records.statements import Statement
from defectscan.unfixed.forms import Form, forms_of, variables_in

Key = bytes | tuple[bytes, bytes]  # a word, a shape, or the shapes of two statements in a row


class Codebase:
    """A position is an index into `statements` and `forms`. A block is a function, or the code
    before a file's first one."""

    def __init__(self, passages: Iterable[tuple[str, Sequence[Statement]]]) -> None:
        """Each passage is a path, and all or a part of that file."""
        self.statements: list[Statement] = []
        self.forms: list[Form] = []
        self._block_starts: list[int] = []
        self._block_paths: list[str] = []
        self._variables: dict[int, frozenset[bytes]] = {}
        positions: dict[Key, list[int]] = defaultdict(list)
        for path, statements in passages:
            forms, previous = forms_of(known_language(path), statements), None
            for position, form in enumerate(forms, len(self.forms)):
                if previous is None or form.role == "head":
                    self._block_starts.append(position)
                    self._block_paths.append(path)
                else:
                    positions[previous.shape, form.shape].append(position)
                for key in {form.shape, *form.words}:
                    positions[key].append(position)
                previous = form
            self.statements += statements
            self.forms += forms
        self._block_starts.append(len(self.forms))
        self._positions = positions

    def find(self, key: Key) -> Sequence[int]:
        """For two shapes, these are the positions of the second."""
        return self._positions.get(key, ())

    def path(self, position: int) -> str:
        return self._block_paths[bisect_right(self._block_starts, position) - 1]

    def block(self, position: int) -> range:
        following = bisect_right(self._block_starts, position)
        return range(self._block_starts[following - 1], self._block_starts[following])

    def variables(self, block: range) -> frozenset[bytes]:
        if block.start not in self._variables:
            self._variables[block.start] = variables_in(self.forms[block.start : block.stop])
        return self._variables[block.start]
