"""The pieces that Markdown reports share. Users' text stays text in all of them."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence

from defectscan.records.labels import PastFix
from defectscan.records.source import Skip
from defectscan.reports import wording
from defectscan.reports.links import Links

_SKIPS_LISTED = 20

# An underscore inside a word is not emphasis; the last three would start a link or an emoji.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@&NoBreak;"})
_FITS_BACKTICKS = re.compile(r"[\w./:+~()-]+")


def document(
    blocks: Iterable[str | None], warnings: Sequence[str], skipped: Sequence[Skip]
) -> bytes:
    notes = [*(f"**Warning:** {escaped(warning)}" for warning in warnings), _skips(skipped)]
    return ("\n\n".join(filter(None, [*blocks, *notes])) + "\n").encode()


def table(rows: Sequence[Mapping[str, str]], figures: Container[str]) -> str:
    """Each row has its cells by their headings. The columns of `figures` align to the right."""
    alignments = ["--:" if heading in figures else ":--" for heading in rows[0]]
    lines = [rows[0].keys(), alignments, *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def cited(fix: PastFix, links: Links) -> str:
    commit = link(code(fix.commit[: wording.SHORT_COMMIT]), links.commit(fix.commit))
    return f"{commit} {fix.date} {escaped(wording.subject_of(fix))}"


def _skips(skipped: Sequence[Skip]) -> str | None:
    if not skipped:
        return None
    lines = [f"Skipped {wording.counted(len(skipped), 'file')}:", ""]
    lines += (f"- {code(s.path)}: {escaped(s.reason)}" for s in skipped[:_SKIPS_LISTED])
    if others := len(skipped[_SKIPS_LISTED:]):
        lines.append(f"- and {others:,} more, which the JSON report lists")
    return "\n".join(lines)


def link(label: str, address: str | None) -> str:
    return f"[{label}]({address})" if address else label


def code(text: str) -> str:
    return f"`{text}`" if _FITS_BACKTICKS.fullmatch(text) else f"<code>{escaped(text)}</code>"


def escaped(text: str) -> str:
    """Text that shows as written and mentions nobody. It must not start a line."""
    return _MARKUP.sub(r"\\\g<0>", wording.printable(text)).translate(_ENTITIES)
