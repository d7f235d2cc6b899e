"""Which merge brought each commit in."""

import re
from collections import Counter
from collections.abc import Sequence

from defectscan.records.history import Commit

# A merge of more commits is a release or another project's history, not one piece of work.
MOST_COMMITS_CARRIED = 100

_MAIN_LINE = r"['\"]?(?:[\w.-]+[/:])*(?:master|main|trunk|develop|development|dev)(?![\w/-])['\"]?"
_FROM_MAIN_LINE = re.compile(
    rf"merge[ds]? (?:in |from |with |latest )?(?:remote[- ]tracking |remote )?(?:branch )?"
    rf"{_MAIN_LINE}(?!.* into {_MAIN_LINE})",
    re.IGNORECASE,
)
_SITES_MERGE = re.compile(
    r"Merge (?:pull request (?P<number>#\d+) from|branch '.*' into ').*\n\s*(?P<title>\S.*)"
)


def carrying_merges(commits: Sequence[Commit]) -> dict[str, Commit]:
    """By commit id, the nearest merge whose references speak for it. Merges have theirs too.

    Each commit's first parent is explored before its others, so whatever is first reached
    through a later parent is what that merge added.
    """
    unvisited = {commit.id: commit for commit in commits}
    carriers: dict[str, Commit] = {}
    for tip in commits:
        if tip.id not in unvisited:
            continue
        pending: list[tuple[str, Commit | None]] = [(tip.id, None)]
        while pending:
            name, carrier = pending.pop()
            while commit := unvisited.pop(name, None):
                if carrier:
                    carriers[name] = carrier
                if not commit.parents:
                    break
                name = commit.parents[0]
                if len(commit.parents) > 1:
                    inner = carrier if _FROM_MAIN_LINE.match(commit.message[:300]) else commit
                    pending += [(parent, inner) for parent in reversed(commit.parents[1:])]
    sizes = Counter(merge.id for merge in carriers.values())
    return {name: m for name, m in carriers.items() if sizes[m.id] <= MOST_COMMITS_CARRIED}


def title_of(commit: Commit) -> str:
    """Its subject or, where a site wrote that for a merge, the title that the site put below."""
    if len(commit.parents) > 1 and (found := _SITES_MERGE.match(commit.message)):
        number = f" ({found['number']})" if found["number"] else ""
        return f"{found['title'].strip()}{number}"
    return commit.subject
