"""Source text as the readers expect it: UTF-8 bytes whose every line ends in a line feed."""

from codecs import BOM_UTF8

from defectscan.errors import UnreadableSourceError
from defectscan.records.source import MAX_SOURCE_BYTES, TOO_LARGE

_BINARY_PROBE_BYTES = 8000  # as in git
_ODD_BLANKS = b"\r\v\f\x01"  # all but the first are reserved for masks


def normalise(content: bytes) -> bytes:
    """The content's text, with lines numbered as git numbers them."""
    if len(content) > MAX_SOURCE_BYTES:
        raise UnreadableSourceError(TOO_LARGE)
    text = (content if _is_utf8(content) else _recode(content)).removeprefix(BOM_UTF8)
    if b"\0" in text[:_BINARY_PROBE_BYTES]:
        raise UnreadableSourceError("binary content")
    if not text.isascii():
        text = text.replace("\N{NO-BREAK SPACE}".encode(), b" ")
    if any(blank in text for blank in _ODD_BLANKS):
        line_end = b"\r\n" if b"\n" in text else b"\r"
        text = text.replace(line_end, b"\n").replace(b"\n\f", b"\n").removeprefix(b"\f")
        text = text.translate(bytes.maketrans(_ODD_BLANKS, b" " * len(_ODD_BLANKS)))
    return text + b"\n" if text and not text.endswith(b"\n") else text


def decode(content: bytes) -> str:
    return normalise(content).decode(errors="replace")


def line_at(text: bytes, offset: int) -> int:
    return text.count(b"\n", 0, offset) + 1


def _is_utf8(content: bytes) -> bool:
    return b"\0" not in content and (
        content.isascii() or content.decode(errors="ignore").encode() == content
    )


def _recode(content: bytes) -> bytes:
    from charset_normalizer import from_bytes

    best = from_bytes(content).best()
    return str(best).encode(errors="replace") if best else content
