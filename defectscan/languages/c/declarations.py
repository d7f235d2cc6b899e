"""Walks the scopes of a C or C++ file from brace to brace, and collects its functions."""

import re
from bisect import bisect
from operator import attrgetter

from defectscan.languages import masks
from defectscan.languages.c.braces import balance, closing_brace
from defectscan.languages.c.flow import count_flow
from defectscan.languages.c.heads import Container, Head, Other, read_head
from defectscan.languages.c.masking import mask
from defectscan.languages.c.signatures import Declarator
from defectscan.languages.structure import Definition, Flow, ParsedFile, scope_prefix, within_limit
from defectscan.languages.tokens import Indexes, Tokens

# `struct Name final : Base {`, with all but the key and the brace optional.
_CLASS_HEAD = rb"(?<!\w%s)\b\s*+\w*+\s*+(?:final\s*+)?(?::[^;(){}]{1,300}+)?\{"
# One pattern a keyword, since a search for a fixed prefix is several times faster.
_CLASS_HEADS = [re.compile(key + _CLASS_HEAD % key) for key in (b"class", b"struct")]
# The `(a, b)` of `f(a, b) int a, b; {`.
_OLD_STYLE_PARAMETERS = re.compile(
    rb"\(\s*+%(name)s(?>\s*+,\s*+%(name)s)*+\s*+\)(?=(?:\)\s*+\(\s*+\))?\s*+[A-Za-z_])"
    % {b"name": masks.NAME}
)
# What can follow the closing brace of a value, and cannot start a declaration.
_EXPRESSION_GOES_ON = re.compile(rb"\s*+[-+*/%|&^?<>=.,(){\]]")
_DATA_ENDS = re.compile(rb"\s*+[-+*/%|&^?<>=.,();]")
# A handler of a function-try-block, or the body that another arm of an #if gives the function.
_FURTHER_BODY = re.compile(rb"\s*+(?:(?:catch\s*+\(|:(?!:))[^{};]*+)?\{")
# A declaration starts after the last blank line or label. Anything above is a macro on its own.
_BEFORE_A_DECLARATION = re.compile(rb"(?:\n|:(?<!::))[ \t\v\f]*+\n\s*+")
_START = attrgetter("start")
_MAX_LABEL = 200
_MAX_PARTS = 16  # brace groups within one head, which is read again after each


class CFile(ParsedFile):
    def __init__(self, text: bytes, *, has_classes: bool) -> None:
        super().__init__(text)
        self.code = balance(within_limit(mask(text, self.doubts)), self.doubts)
        self._read_scopes(0, len(text), "")
        if has_classes:
            self._read_local_classes()

    def flow(self, tokens: Tokens, owners: Indexes, bodies: Indexes) -> Flow:
        return count_flow(self.code, tokens, owners, bodies)

    def _read_scopes(self, position: int, end: int, prefix: str) -> None:
        code = self.code
        outer: list[str] = []  # the prefixes of the scopes around this one
        while (opening := code.find(b"{", position, end)) >= 0:
            while (closing := code.find(b"}", position, opening)) >= 0:
                if outer:
                    prefix = outer.pop()
                else:
                    self.doubts.note(closing, "brace", "closes nothing")
                position = closing + 1
            start, opening, head = self._next_head(position, opening)
            if isinstance(head, Declarator):
                position = self._add_function(head, start, opening, prefix)
            elif isinstance(head, Container):
                outer.append(prefix)
                prefix = scope_prefix(prefix + head.name, "::") if head.name else prefix
                position = opening + 1
            else:
                position = closing_brace(code, opening) + 1
                if head is not Other.ENUM and not _DATA_ENDS.match(code, position):
                    self.doubts.note(opening, "block", "belongs to no function or type")

    def _next_head(self, position: int, opening: int) -> tuple[int, int, Head]:
        """The start, the brace and the meaning of the head that reaches the brace at `opening`."""
        code = self.code
        start = code.rfind(b";", position, opening) + 1 or position
        start = opening - len(code[start:opening].lstrip())
        if start == opening:
            return self._old_style_head(position, opening)
        for _ in range(_MAX_PARTS):
            text = code[start:opening]
            head = Other.PART if text.count(b"(") > text.count(b")") else read_head(text)
            if head is not Other.PART:
                break
            after = closing_brace(code, opening) + 1
            following = code.find(b"{", after)
            if following < 0 or any(code.find(mark, after, following) >= 0 for mark in b";}"):
                break
            if b"requires" not in text and not _EXPRESSION_GOES_ON.match(code, after):
                break
            opening = following
        return start, opening, head

    def _old_style_head(self, position: int, opening: int) -> tuple[int, int, Head]:
        """Between such a head and its brace come the declarations of its parameters."""
        lists = list(_OLD_STYLE_PARAMETERS.finditer(self.code, position, opening))
        if not lists:
            return position, opening, Other.UNKNOWN
        start = self.code.rfind(b";", position, lists[-1].start()) + 1 or position
        head = read_head(self.code[start : lists[-1].end()])
        if isinstance(head, Declarator):
            return start, opening, Declarator(head.name, "", head.start, head.parameters)
        return start, opening, Other.UNKNOWN

    def _add_function(self, signature: Declarator, head: int, opening: int, prefix: str) -> int:
        """Record a function, and return where it ends."""
        code = self.code
        body, end = opening, closing_brace(code, opening) + 1
        if signature.initialisers is not None:
            body = head + signature.initialisers
            # The first braces may be those of `member{value}`.
            while _EXPRESSION_GOES_ON.match(code, end) and (opening := code.find(b"{", end)) >= 0:
                end = closing_brace(code, opening) + 1
        while further := _FURTHER_BODY.match(code, end):
            end = closing_brace(code, further.end() - 1) + 1
        name, parameters = signature.name, signature.parameters
        qualified_name = prefix + signature.qualifier + name
        if signature.label and not f"::{prefix}".endswith(f"::{name}::"):  # not a constructor
            label = self.text[head + signature.label[0] : head + signature.label[1]]
            qualified_name += f"({_tidy(label)})"
            parameters = 0
        start = head + signature.start
        first = head
        for gap in _BEFORE_A_DECLARATION.finditer(code, head, start):
            first = gap.end()
        definition = Definition(name, qualified_name, first, start, body, end, parameters)
        self.add(definition)
        return end

    def _read_local_classes(self) -> None:
        """Add the methods of classes that are defined inside functions, a level at a time."""
        heads = sorted(found.span() for head in _CLASS_HEADS for found in head.finditer(self.code))
        searched = 0
        while heads and (functions := self.definitions[searched:]):
            searched += len(functions)
            read_until, deeper = 0, []
            for start, past_brace in heads:
                around = functions[bisect(functions, start, key=_START) - 1]
                if start < read_until:
                    deeper.append((start, past_brace))
                elif around.body < start < around.end:
                    read_until = closing_brace(self.code, past_brace - 1) + 1
                    self._read_scopes(start, read_until, scope_prefix(around.qualified_name, "::"))
            heads = deeper
        self.definitions.sort(key=_START)


def _tidy(label: bytes) -> str:
    return " ".join(label[:_MAX_LABEL].decode(errors="replace").replace(",", ", ").split())
