"""The change under review, as edits and as new code."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from defectscan.languages import known_language
from defectscan.records.history import Patch
from defectscan.records.statements import Signature, Statement
from defectscan.unfixed.forms import Form, forms_of
from defectscan.unfixed.hunks import ParsedHunk, split_hunks, with_context
from defectscan.unfixed.passages import statements_in
from defectscan.unfixed.signatures import signatures_in


@dataclass(frozen=True)
class EditedFile:
    path: str
    signatures: list[Signature]
    passages: list[list[Statement]]  # the new side of each hunk, with its context
    added: list[Statement]
    removed: list[Statement]


def read_edits(patch: Patch, read: Callable[[str], bytes]) -> EditedFile:
    """The patch has no context lines. `read` gives a file's text after the change."""
    path, language = patch.path, known_language(patch.path)
    if patch.old_path is None:
        statements = statements_in(language, read(path))
        return EditedFile(path, [], [statements], statements, [])
    if patch.new_path is None:
        hunks = [ParsedHunk.of(language, lines) for lines in split_hunks(patch.text)]
        return EditedFile(path, [], [], [], [each for hunk in hunks for each in hunk.old])
    lines = with_context(patch.text, read(path).splitlines())
    hunks = [ParsedHunk.of(language, each) for each in lines]
    added = {line.new for hunk in hunks for line in hunk.lines if line.mark == b"+"}
    removed = {line.old for hunk in hunks for line in hunk.lines if line.mark == b"-"}
    signatures = list(signatures_in(patch, hunks))
    return EditedFile(
        path,
        signatures,
        passages=[hunk.new for hunk in hunks],
        added=[*_on_lines(added, chain(*(hunk.new for hunk in hunks)))],
        removed=[*_on_lines(removed, chain(*(hunk.old for hunk in hunks)))],
    )


def added_forms(files: Iterable[EditedFile]) -> list[Form]:
    return [form for file in files for form in forms_of(known_language(file.path), file.added)]


def new_lines(files: list[EditedFile]) -> set[tuple[str, int]]:
    """The path and line of each statement that was written, rather than moved or renamed."""
    removed = (forms_of(known_language(file.path), file.removed) for file in files)
    written = Counter(form.shape for form in added_forms(files))
    written -= Counter(form.shape for forms in removed for form in forms)
    return {
        (file.path, statement.line)
        for file in files
        for statement, form in zip(file.added, added_forms([file]), strict=True)
        if form.shape in written
    }


def _on_lines(numbers: set[int], statements: Iterable[Statement]) -> Iterator[Statement]:
    return (s for s in statements if not numbers.isdisjoint(range(s.line, s.end_line + 1)))
