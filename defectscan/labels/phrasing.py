"""Splits a commit message into its parts, and drops the words that do not mean what they seem."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from defectscan.labels import wording
from defectscan.labels.markers import MarkedSubject, split_markers
from defectscan.labels.wording import BREAK, Words
from defectscan.records.history import split_message

# Only the start of a long message is read, and its end, where the trailers are.
_SUBJECT_CHARACTERS = 300
_BODY_CHARACTERS = 1500
_TRAILER_CHARACTERS = 600

_PULL_REQUEST = re.compile(r"Merge pull request #\d+ from [^/]*/?(.*)")
_BRACKETS = str.maketrans("【】", "[]")
# Quoted code, options, calls, and names such as `fix.c` or `Gps::fix`.
_CODE = re.compile(
    r"`+[^`]*`+|(?<!\w)--\w[\w-]*|\w+\(\)|\b(?!(?i:readme|changelog))\w+(?:(?:\.|::|->)[a-z]\w*)+",
    re.ASCII,
)
_WARNING_FLAG = re.compile(r"`?-W(?<!\w-W)[a-z][\w=-]+`?")
_JOINING_MARK = re.compile(r" [-/&+] ")
_SQUASHED_SUBJECT = re.compile(r"\n\r?\n\* .*")
_TRAILER = re.compile(r"\n(?:[\w-]+(?: by| url)?:|closes |fixes ).*")
_WORDS_IN_AN_EXPLANATION = 12


class Message(NamedTuple):
    marked: MarkedSubject
    subject_text: str
    body_text: str  # in lower case, from a line break on
    subject: Words
    body: Words
    work_verb: str | None  # if the subject begins as features and upkeep do

    @property
    def verbs(self) -> Words:
        """The subject's words that stand where a verb can."""
        words = [BREAK, *Words(self.marked.summary).ordered]
        verbs = (word for before, word in pairwise(words) if before in wording.BEFORE_A_VERB)
        return Words(" ".join(verbs))

    @property
    def has_explanation(self) -> bool:
        return len(_TRAILER.sub("", self.body_text).split()) > _WORDS_IN_AN_EXPLANATION


def parse_message(message: str) -> Message:
    subject, body = split_message(message)
    if len(body) > _BODY_CHARACTERS + _TRAILER_CHARACTERS:
        body = f"{body[:_BODY_CHARACTERS]} {body[-_TRAILER_CHARACTERS:]}"
    if pull := _PULL_REQUEST.match(subject):
        # The title comes next, and the branch is often named for the kind of work.
        title, _, body = body.lstrip().partition("\n")
        subject = f"{title}. {pull[1].replace('_', ' ')}"
    # NFKC turns full-width letters and punctuation into ASCII.
    subject = unicodedata.normalize("NFKC", subject[:_SUBJECT_CHARACTERS]).translate(_BRACKETS)
    marked = split_markers(subject)
    work_verb = _work_verb(marked.summary)
    prose = _CODE.sub("code", _WARNING_FLAG.sub("warning", subject))
    words = _meant_words(_JOINING_MARK.sub(BREAK, prose))
    if work_verb:
        words = _without_fix_as_name(words, work_verb)
    body = f"\n{body.lower()}"
    return Message(marked, subject, body, words, _meant_words(_without_drafts(body)), work_verb)


def _work_verb(summary: str) -> str | None:
    first, second, *_ = f"{summary.lower()}  ".split(" ", 2)
    verbs = (verb for verb in (first, f"{first} {second}") if verb in wording.WORK_VERBS)
    return None if second == "missing" else next(verbs, None)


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


def _without_fix_as_name(subject: Words, verb: str) -> Words:
    """In "Report the fix quality" or "Support FIX 4.4", it only qualifies the next word."""
    before, found, after = subject.line.partition(" fix ")
    clause = f"{before} ".rpartition(f" {BREAK} ")[2]
    following = after.partition(" ")[0]
    is_name = (
        found
        and clause.lstrip().startswith(f"{verb} ")
        and clause.split()[-1] not in wording.BEFORE_A_VERB
        and following[:1].isalnum()
        and following not in wording.LINKING_WORDS
    )
    return Words(f"{before} _ {after}") if is_name else subject


def _without_drafts(body: str) -> str:
    """A squash lists its drafts, whose fixes are to code that was never merged."""
    kept, drafts = _SQUASHED_SUBJECT.subn("\n", body)
    return kept if drafts > 1 else body
