"""Whether a commit's message says that it fixes a bug, with its edit's shape as a further sign.

The first rule with an answer decides: a revert, a declared kind, a chore, a firm statement, and
then the classifier. A verdict depends on no other commit.
"""

import re
from collections.abc import Sequence

from defectscan.labels import classifier, markers, wording
from defectscan.labels.chores import chore_in, quotes_compiler
from defectscan.labels.classifier import Assessment, Weights
from defectscan.labels.phrasing import Message, parse_message
from defectscan.labels.translations import foreign_terms
from defectscan.labels.wording import BREAK, Words
from defectscan.records.history import EditShape
from defectscan.records.labels import MessageVerdict

# The classifier's probability above which it infers a fix, and below which it doubts a stated one.
_LIKELY = 0.4
_UNLIKELY = 0.08
# An author who explains a change and names no fault has seldom fixed one, so more is needed then.
_LIKELY_WITH_NO_FAULT = 0.62
# The log-odds that a term must add or take away to be quoted. With no such term, the classifier
# has no reason to give, and decides nothing.
_TELLING = 0.25
_TERMS_QUOTED = 3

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
_OPENING_FIX = re.compile(r" (fix(?:e[sd])? (?:an? )?(?:\w+ )?(?:bug|regression|crash)) ")

_NO_SIGN = MessageVerdict(False, "the message shows no sign of a fix")
_UNINFORMATIVE = MessageVerdict(False, "the message does not tell what was done", informative=False)


def read_message(
    text: str, shapes: Sequence[EditShape] = (), weights: Weights | None = None
) -> MessageVerdict:
    """`shapes` are those of the scanned files that the commit changed, where they are known."""
    message = parse_message(text)
    return _by_rules(message) or _by_classifier(
        message, shapes, weights or classifier.shipped_weights()
    )


def _by_rules(message: Message) -> MessageVerdict | None:
    subject, summary = message.subject, message.marked.summary
    if revert := _REVERT.match(summary):
        return _by_reverted(summary[revert.end() :])
    failures = wording.FAILURES.found_in(subject)
    fixes_failure = bool(failures and wording.FIX_WORDS.found_in(subject))
    if _CLOSED_FEATURE.match(summary) and not fixes_failure:
        return MessageVerdict(False, "the ticket that it closes is for a feature or upkeep")
    foreign = foreign_terms(message.subject_text)
    chore = chore_in(subject) or (None if failures else foreign.chore)
    if declared := _by_markers(message.marked, bool(chore), fixes_failure):
        return declared
    if chore:
        return MessageVerdict(False, f'the subject is about a chore ("{chore}")')
    if not failures and quotes_compiler(message.body_text):
        return MessageVerdict(False, "it answers a compiler's complaint")
    if foreign.fix:
        return MessageVerdict(True, f'the subject says "{foreign.fix}"', explicit=True)
    if foreign.other_work and not wording.FIX_WORDS.found_in(subject):
        return _NO_SIGN
    return _by_statement(message)


def _by_markers(
    subject: markers.MarkedSubject, is_chore: bool, fixes_failure: bool
) -> MessageVerdict | None:
    for marker in subject.markers:
        if marker in markers.FIXES and not is_chore:
            return MessageVerdict(True, f'the subject is marked "{marker}"', explicit=True)
        is_work = marker in markers.OTHER_WORK and marker in subject.leading
        if marker in markers.CHORES or (is_work and not fixes_failure):
            return MessageVerdict(False, f'the subject is marked "{marker}"')
    return None


def _by_reverted(reverted: str) -> MessageVerdict:
    if _REVERT.match(reverted):
        return MessageVerdict(False, "it restores a reverted change")
    declared = markers.split_markers(reverted).markers
    if any(marker in markers.CHORES for marker in declared) or chore_in(Words(reverted)):
        return MessageVerdict(False, "it reverts a chore")
    return MessageVerdict(True, "it reverts an earlier change")


def _by_statement(message: Message) -> MessageVerdict | None:
    body = message.body_text
    if "cve-" in body and (cve := _CVE.search(body)):
        return MessageVerdict(True, f"the message cites {cve[0].upper()}", explicit=True)
    if trailer := _BUG_TRAILER.search(body):
        name = trailer[1].partition(":")[0]
        return MessageVerdict(True, f'the message has a "{name}" trailer', explicit=True)
    if wording.FIX_WORDS.found_in(message.subject):
        return None
    for words in (message.body, message.subject):
        if said := wording.NO_CHANGE.found_in(words):
            return MessageVerdict(False, f'the message says "{said[0]}"')
    if opening := _OPENING_FIX.match(message.body.line):
        return MessageVerdict(True, f'the message says "{opening[1]}"', explicit=True)
    return None


def _by_classifier(
    message: Message, shapes: Sequence[EditShape], weights: Weights
) -> MessageVerdict:
    assessment = classifier.assess(message, shapes, weights)
    if said := wording.FIX_WORDS.found_in(message.subject):
        stated = f'the subject says "{said[0]}"'
        if not wording.FAILURES.found_in(message.subject) and (doubt := _doubt(assessment)):
            return MessageVerdict(False, f"{stated}, but {doubt}")
        return MessageVerdict(True, stated, explicit=True)
    if _is_likely(message, assessment) and (terms := _quoted(assessment, +1)):
        check = ", and the edit adds a check" if assessment.adds_a_check else ""
        return MessageVerdict(True, f"the message says {terms}{check}")
    return _NO_SIGN if _is_informative(message, assessment, weights) else _UNINFORMATIVE


def _is_likely(message: Message, assessment: Assessment) -> bool:
    if assessment.probability <= _LIKELY:
        return False
    names_no_fault = not assessment.body_names_a_fault and message.has_explanation
    return not names_no_fault or assessment.probability > _LIKELY_WITH_NO_FAULT


def _doubt(assessment: Assessment) -> str | None:
    if assessment.probability >= _UNLIKELY:
        return None
    if assessment.changes_only_directives:
        return "it changes little but preprocessor lines"
    terms = _quoted(assessment, -1)
    return terms and f"the message also says {terms}"


def _quoted(assessment: Assessment, direction: int) -> str:
    """The terms that speak most strongly for a fix, or against one."""
    ranked = sorted((-direction * weight, term) for term, weight in assessment.by_term.items())
    terms = (term for weight, term in ranked[:_TERMS_QUOTED] if -weight >= _TELLING)
    return ", ".join(f'"{term}"' for term in terms).replace(f" {BREAK} ", ": ")


def _is_informative(message: Message, assessment: Assessment, weights: Weights) -> bool:
    """Whether it holds more than filling, in what seems to be English."""
    subject = message.subject.distinct
    words = [word for word in subject if word.isalpha() and word not in wording.FILLERS]
    is_english = any(len(word) > 2 and classifier.stem_feature(word) in weights for word in subject)
    return (
        any(term not in wording.FILLERS for term in assessment.by_term)
        or (is_english and len(words) > 1)
        or bool(message.work_verb and words)
    )
