"""Which of another branch's fixes need no looking for, going by commit messages."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

_CITED = re.compile(
    r"""(?:cherry[- ]?picked\ from | backport(?:ed|s)?(?:\ of|\ from)? | upstream)
        (?:\ commit)? [ :]+ ([0-9a-f]{7,64})\b
    | \bcommit\ ([0-9a-f]{7,64})\ upstream""",
    re.VERBOSE | re.IGNORECASE,
)
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7,64})\b")
_PREFIX = 7  # digits of an id that are compared
_SHORTEST_TELLING_SUBJECT = 20  # characters; "Fix a crash" could be any fix


def settled(theirs: Mapping[str, str], ours: Mapping[str, str]) -> set[str]:
    """Those of their commits that they withdrew, or that ours say they bring over.

    Each side is the messages, by commit id, of the commits that the other lacks.
    """
    withdrawn = _reverted([*theirs.values(), *ours.values()])
    standing = [message for commit, message in ours.items() if commit[:_PREFIX] not in withdrawn]
    cited = {"".join(ids)[:_PREFIX] for message in standing for ids in _CITED.findall(message)}
    our_subjects, uses = set(map(_subject, standing)), Counter(map(_subject, theirs.values()))
    return {
        commit
        for commit, message in theirs.items()
        if commit[:_PREFIX] in withdrawn
        or commit[:_PREFIX] in cited
        or (
            (subject := _subject(message)) in our_subjects
            and uses[subject] == 1
            and len(subject) >= _SHORTEST_TELLING_SUBJECT
        )
    }


def _reverted(messages: Iterable[str]) -> set[str]:
    return {commit[:_PREFIX] for message in messages for commit in _REVERTED.findall(message)}


def _subject(message: str) -> str:
    return message.lstrip().partition("\n")[0].rstrip()
