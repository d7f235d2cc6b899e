"""Shows that the built-in extractor's time is linear in the size of awkward files.

Usage: python -m benchmarks.extractor_scaling [--kilobytes N]
Each file is read at N kilobytes and at ten times that. Linear time gives a ratio near 10.
"""

import argparse
import time
from contextlib import suppress
from functools import partial

from benchmarks.timing import side_by_side
from defectscan.errors import UnreadableSourceError
from defectscan.languages import extract
from defectscan.languages.c import CPP, C
from defectscan.languages.interface import Language
from defectscan.languages.python import PYTHON

MAX_RATIO = 20

# A start, then pieces that are each repeated to fill their share of the size.
SHAPES: dict[str, tuple[Language, bytes, list[bytes]]] = {
    "small functions": (C, b"", [b"int f(int a) { return a ? 1 : 2; }\n"]),
    "unclosed comments": (C, b"", [b"/* a\n"]),
    "unclosed strings": (C, b"", [b'"a\\"\\\n']),
    "unclosed characters": (C, b"", [b"\\'"]),
    "unclosed raw strings": (CPP, b"", [b'R"x(a\n']),
    "unclosed functions": (C, b"", [b"int f() {\n  g();\n"]),
    "unclosed parameters": (CPP, b"", [b"f(a, {}"]),
    "unclosed templates": (CPP, b"", [b"a<", b" f() {}"]),
    "deep blocks": (C, b"void f() {", [b"if (a) {", b"}       "]),
    "deep brackets": (C, b"void f(", [b"(", b")", b") {}"]),
    "deep #if": (C, b"", [b"#if A\n{\n", b"#endif\n}"]),
    "one huge line": (CPP, b"void f() { x = a", [b" && b[1] + 2.5"]),
    "huge table": (C, b"int t[][2] = {", [b"{0x1f, -2},\n"]),
    "many initialisers": (CPP, b"A::A() : ", [b"a{1}, "]),
    "many macro calls": (C, b"", [b"CALL(a)\n", b"f() {}"]),
    "small Python functions": (PYTHON, b"", [b"def f(a):\n    return a or 1\n"]),
    "unclosed Python strings": (PYTHON, b"'''", [b'"a\\\n']),
    "unclosed f-strings": (PYTHON, b"", [b"f'{(a\n"]),
    "deep Python brackets": (PYTHON, b"def f(a=", [b"[", b"]"]),
    "one huge Python line": (PYTHON, b"def f(): ", [b"assert a or b; "]),
    "huge Python table": (PYTHON, b"t = {\n", [b"    'a': (1, 2.5),\n"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kilobytes", type=int, default=300)
    size = 1000 * parser.parse_args().kilobytes
    print(f"{'':26}{'1x':>8}{'10x':>8}{'ratio':>7}")
    worst = 0.0
    for name, (language, start, pieces) in SHAPES.items():
        rivals = {
            label: partial(cpu_seconds, language, start + fill(pieces, factor * size))
            for label, factor in (("small", 1), ("large", 10))
        }
        small, large = side_by_side(rivals, runs=3).values()
        print(f"{name:26}{small:7.3f}s{large:7.3f}s{large / small:7.1f}", flush=True)
        worst = max(worst, large / small)
    if worst > MAX_RATIO:
        raise SystemExit(f"a ratio is above {MAX_RATIO}")


def fill(pieces: list[bytes], size: int) -> bytes:
    return b"".join(piece * (size // len(pieces) // len(piece)) for piece in pieces)


def cpu_seconds(language: Language, content: bytes) -> float:
    started = time.process_time()
    with suppress(UnreadableSourceError):
        extract("builtin", language, content)
    return time.process_time() - started


if __name__ == "__main__":
    main()
