"""Tells the mending of typos, documents, style and builds from the fixing of bugs."""

import re
from itertools import takewhile

from defectscan.labels import wording
from defectscan.labels.wording import BREAK, Words

_CLAUSE_WORDS = 12
# "Formatting of dates" is something that the program does.
_BEHAVIOURS = {
    ("formatting", "of"),
    ("compilation", "of"),
    ("building", "of"),
    *((noun, link) for noun in ("warning", "warnings", "comments") for link in ("not", "being")),
}
# As GCC, Clang, MSVC and the linkers print them. Sanitizers say "runtime error" instead.
_DIAGNOSTIC = re.compile(
    r":\d+: (?:fatal error|error|warning): |\[-w[a-z][\w=,+-]+\]"
    r"|: (?:error|warning) (?:c|lnk)\d{4}|undefined reference to"
)


def chore_in(subject: Words) -> str | None:
    """The chore that is all the subject puts right."""
    words = subject.ordered
    verbs = [at for at, word in enumerate(words) if word in wording.MENDING_VERBS]
    objects = [chore_object(words, at) for at in verbs]
    chores = wording.CHORES.found_in(subject)
    if objects and all(objects):
        chores += filter(None, objects)
    if not chores:
        return None
    # A typo can cause a crash, but an "overflow warning" is only a warning.
    is_warning = any("warning" in chore for chore in chores)
    return None if not is_warning and wording.FAILURES.found_in(subject) else chores[0]


def chore_object(words: list[str], verb: int) -> str | None:
    """What the verb acts on, if that is a chore: "fix the build", "doc fix", "fix X in docs"."""
    after = words[verb + 1 : verb + _CLAUSE_WORDS]
    if after[:1] in ([BREAK], ["for"], ["to"]):
        after = after[1:]
    clause = list(takewhile(BREAK.__ne__, after))
    phrase = list(takewhile(lambda word: word not in wording.LINKING_WORDS, clause))
    nouns = [word for word in phrase if word not in wording.VAGUE_WORDS and word[0] != "#"]
    if not nouns and verb > 0 and words[verb - 1] in wording.CHORE_OBJECTS:
        return words[verb - 1]
    rest = [word for word in clause[len(phrase) :] if word not in wording.VAGUE_WORDS]
    if nouns and nouns[-1] in wording.CHORE_OBJECTS and (nouns[-1], *rest[:1]) not in _BEHAVIOURS:
        return nouns[-1]
    if rest[:1] == ["in"] and rest[-1] in wording.DOCUMENTS and len(rest) <= 3:
        return rest[-1]
    return None


def quotes_compiler(body: str) -> bool:
    """Whether a body, in lower case, holds a compiler's or linker's complaint."""
    return bool(_DIAGNOSTIC.search(body))
