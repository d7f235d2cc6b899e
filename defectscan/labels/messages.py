"""Whether a commit's message, taken alone, says that it fixes a bug.

The first rule with an answer decides: a revert, a declared kind, the subject's own words, and
then the sum of weaker signs in the subject and the body.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from defectscan.labels import wording
from defectscan.labels.wording import BREAK, Terms, Words
from defectscan.records.labels import MessageVerdict

# Only the start of a long message is read, and its end, where the trailers are.
_SUBJECT_CHARACTERS = 300
_BODY_CHARACTERS = 1500
_TRAILER_CHARACTERS = 600
_CLAUSE_WORDS = 12


class _Sign(NamedTuple):
    terms: Terms
    points: int
    most: int = 1  # how many different terms count


_SUBJECT_SIGNS = (
    _Sign(wording.FAILURES, 3),
    _Sign(wording.BUG_WORDS, 3),
    _Sign(wording.WRONGS, 3),
    _Sign(wording.REMEDIES, 2),
    _Sign(wording.GUARDS, 1, most=2),
)
_BODY_SIGNS = (
    _Sign(wording.FAILURES, 2, most=2),
    _Sign(wording.BUG_WORDS, 2),
    _Sign(wording.FIX_STATEMENTS, 1),
    _Sign(wording.WRONGS, 1, most=2),
    _Sign(wording.TROUBLES, 1, most=2),
)
# Twice as many are needed when the subject begins like other work, so the body cannot do it alone.
_POINTS_FOR_A_FIX = 3
_MOST_BODY_POINTS = 5
_WORDS_PER_CHANCE_SIGN = 150

# "fix(parser)!:", "BUG/MINOR:", "[3.12]", "PROJ-12", but not a sentence that holds a colon.
_PREFIX = re.compile(
    r"\W{0,4}?(?:\[([^]]{1,60})\]|([\w./,+-]{1,40})(?:\([^)]{0,40}\))?!? ?:(?!:)|[A-Z]{2,}-\d+)\s*"
)
_PULL_REQUEST = re.compile(r"Merge pull request #\d+ from [^/]*/?(.*)")
_CODE = re.compile(r"`+[^`]*`+|(?<!\w)--\w[\w-]*|\w+\(\)")
_WARNING_FLAG = re.compile(r"`?-W(?<!\w-W)[a-z][\w=-]+`?")
_REVERT = re.compile(r"(?:partially )?(?:revert(?:s|ed|ing)?|back(?:ed)? out|undo)\b\W*", re.I)
_BUG_TRAILER = re.compile(
    r"\n[ \t]*(fixes: *[0-9a-f]{7,40}\b|(?:closes|fixes)-bug\b|regression-from\b|cc:.{0,20}stable@)"
)
# Here "fix" is only the word that closes a ticket, and the ticket's title tells what it was for.
_CLOSED_FEATURE = re.compile(
    r"fix(?:e[sd])?:? (?:#\d+,? ?){1,5}\W{0,4}"
    r"(?:add(?:ed|s)? (?:support|(?:an? )?(?:new|option))|implement|introduce|new |refactor)",
    re.I,
)
_CVE = re.compile(r"cve-\d{4}-\d{4,}")
_CITED_FIX = re.compile(r" (?:fix|fixes|fixed) (?:\. )?(?:issue |bug )?(?:#\d|gh \d|http|\d)")
_OPENING_FIX = re.compile(r" (fix(?:e[sd])? (?:an? )?(?:\w+ )?(?:bug|regression|crash)) ")
_SQUASHED_SUBJECT = re.compile(r"\n\r?\n\* .*")

_NO_SIGN = MessageVerdict(False, "the message shows no sign of a fix")


def read_message(message: str) -> MessageVerdict:
    subject, _, body = message.lstrip().partition("\n")
    if len(body) > _BODY_CHARACTERS + _TRAILER_CHARACTERS:
        body = f"{body[:_BODY_CHARACTERS]} {body[-_TRAILER_CHARACTERS:]}"
    if pull := _PULL_REQUEST.match(subject):
        # The title comes next, and the branch is often named for the kind of work.
        title, _, body = body.lstrip().partition("\n")
        subject = f"{title}. {pull[1].replace('_', ' ')}"
    subject = subject[:_SUBJECT_CHARACTERS]
    tags, summary = _split_tags(subject)
    if revert := _REVERT.match(summary):
        return _judge_revert(summary[revert.end() :])
    words = _meant_words(_CODE.sub("code", _WARNING_FLAG.sub("warning", subject)))
    if _CLOSED_FEATURE.match(summary) and not _fixes_a_failure(words):
        return MessageVerdict(False, "the ticket that it closes is for a feature or upkeep")
    chore = _chore(words)
    return (
        _judge_tags(tags, words, chore)
        or _judge_subject(words, chore)
        or _weigh_signs(words, _begins_other_work(summary), f"\n{body.lower()}")
    )


def _split_tags(subject: str) -> tuple[list[str], str]:
    tags = []
    while prefix := _PREFIX.match(subject):
        tag = (prefix[1] or prefix[2] or "").lower()
        # A path such as "lib/build" names a place, not a kind of work.
        tags.append(tag.partition("/")[0].strip())
        subject = subject[prefix.end() :]
    return tags, subject


def _meant_words(text: str) -> Words:
    """The words, less those that deny a fix or only resemble one."""
    words = Words(text)
    misleading = wording.FALSE_FRIENDS.found_in(words) + wording.DENIALS.found_in(words)
    if not misleading:
        return words
    line = words.line
    for phrase in sorted(misleading, key=len, reverse=True):
        # "Fixed size of the buffer" opens with a verb after all.
        if not (phrase.startswith("fixed") and f" {phrase} of " in line):
            line = line.replace(f" {phrase} ", " _ ")
    return Words(line)


def _judge_revert(reverted: str) -> MessageVerdict:
    if _REVERT.match(reverted):
        return MessageVerdict(False, "it restores a reverted change")
    tags, _ = _split_tags(reverted)
    if any(tag in wording.CHORE_TAGS for tag in tags) or _chore(Words(reverted)):
        return MessageVerdict(False, "it reverts a chore")
    return MessageVerdict(True, "it reverts an earlier change")


def _judge_tags(tags: list[str], subject: Words, chore: str | None) -> MessageVerdict | None:
    for position, tag in enumerate(tags):
        # Later prefixes mostly name a component, which may be called "config" or "perf".
        if tag in wording.BUG_TAGS and not chore:
            return MessageVerdict(True, f'the subject is marked "{tag}"', explicit=True)
        if tag in wording.CHORE_TAGS or (
            position == 0 and tag in wording.WORK_TAGS and not _fixes_a_failure(subject)
        ):
            return MessageVerdict(False, f'the subject is marked "{tag}"')
    return None


def _fixes_a_failure(subject: Words) -> bool:
    return bool(wording.FIX_WORDS.found_in(subject) and wording.FAILURES.found_in(subject))


def _judge_subject(subject: Words, chore: str | None) -> MessageVerdict | None:
    if chore:
        return MessageVerdict(False, f'the subject is about a chore ("{chore}")')
    if said := wording.FIX_WORDS.found_in(subject):
        return MessageVerdict(True, f'the subject says "{said[0]}"', explicit=True)
    return None


def _chore(subject: Words) -> str | None:
    """The typo, documentation, build or style matter that is all the subject puts right."""
    words = subject.ordered
    verbs = [at for at, word in enumerate(words) if word in wording.MENDING_VERBS]
    objects = [_chore_object(words, at) for at in verbs]
    chores = wording.CHORES.found_in(subject)
    if objects and all(objects):
        chores += filter(None, objects)
    if not chores:
        return None
    # A typo can cause a crash, but an "overflow warning" is only a warning.
    is_warning = any("warning" in chore for chore in chores)
    return None if not is_warning and wording.FAILURES.found_in(subject) else chores[0]


def _chore_object(words: list[str], verb: int) -> str | None:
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
    # "Formatting of dates" is something that the program does.
    if nouns and nouns[-1] in wording.CHORE_OBJECTS and (nouns[-1], *rest[:1]) not in _BEHAVIOURS:
        return nouns[-1]
    if rest[:1] == ["in"] and rest[-1] in wording.DOCUMENTS and len(rest) <= 3:
        return rest[-1]
    return None


_BEHAVIOURS = {
    ("formatting", "of"),
    ("compilation", "of"),
    ("building", "of"),
    *((noun, link) for noun in ("warning", "warnings", "comments") for link in ("not", "being")),
}


def _begins_other_work(summary: str) -> bool:
    first, second, *_ = f"{summary.lower()}  ".split(" ", 2)
    begins = first in wording.WORK_VERBS or f"{first} {second}" in wording.WORK_VERBS
    return begins and second != "missing"


def _weigh_signs(subject: Words, other_work: bool, body: str) -> MessageVerdict:
    if "cve-" in body and (cve := _CVE.search(body)):
        return MessageVerdict(True, f"the message cites {cve[0].upper()}", explicit=True)
    if trailer := _BUG_TRAILER.search(body):
        name = trailer[1].partition(":")[0]
        return MessageVerdict(True, f'the message has a "{name}" trailer', explicit=True)
    details = _meant_words(_without_squashed_subjects(body))
    if said := wording.NO_CHANGE.found_in(details) + wording.NO_CHANGE.found_in(subject):
        return MessageVerdict(False, f'the message says "{said[0]}"')
    if opening := _OPENING_FIX.match(details.line):
        return MessageVerdict(True, f'the message says "{opening[1]}"', explicit=True)

    in_subject, in_body = _signs(subject, _SUBJECT_SIGNS), _signs(details, _BODY_SIGNS)
    if "\nreported-by:" in body:
        in_body.append((3, "Reported-by"))
    if verb := _fix_verb(details):
        in_body.append((3 if _CITED_FIX.search(details.line) else 2, verb))
    # A long text holds a few weak signs by chance.
    by_chance = len(details.ordered) // _WORDS_PER_CHANCE_SIGN
    points = min(max(sum(points for points, _ in in_body) - by_chance, 0), _MOST_BODY_POINTS)
    points += sum(points for points, _ in in_subject)
    if points < _POINTS_FOR_A_FIX * (2 if other_work else 1):
        return _NO_SIGN
    ranked = sorted(in_subject + in_body, key=lambda sign: -sign[0])
    strongest = [*dict.fromkeys(f'"{term}"' for _, term in ranked)][:3]
    return MessageVerdict(True, f"the message says {', '.join(strongest)}")


def _without_squashed_subjects(body: str) -> str:
    """A squash lists its drafts, whose fixes are to code that was never merged."""
    kept, drafts = _SQUASHED_SUBJECT.subn("\n", body)
    return kept if drafts > 1 else body


def _signs(words: Words, kinds: tuple[_Sign, ...]) -> list[tuple[int, str]]:
    return [
        (kind.points, term) for kind in kinds for term in kind.terms.found_in(words)[: kind.most]
    ]


def _fix_verb(body: Words) -> str | None:
    """The first word for fixing that is not about a chore."""
    if wording.FIX_WORDS.found_in(body):
        for at, word in enumerate(body.ordered):
            if word in wording.FIX_WORDS and not _chore_object(body.ordered, at):
                return word
    return None
