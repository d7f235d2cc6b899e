"""Compares the built-in extractor with Universal Ctags (C, C++) and with ast and radon (Python).

Usage: python -m benchmarks.extractor_accuracy [--list] [--skip NAME] FOLDER...
"""

import argparse
import ast
import subprocess
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from pathlib import Path

from radon.visitors import ComplexityVisitor

from defectscan.errors import UnreadableSourceError
from defectscan.languages import extract, language_of
from defectscan.languages.c import C
from defectscan.languages.python import PYTHON
from defectscan.records.source import Source

# A function's file and first line, then whatever else has to agree.
Key = tuple[Path, int, *tuple[object, ...]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--list", action="store_true", help="print each disagreement and doubt")
    parser.add_argument("--skip", action="append", default=[], help="a file or folder name")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # about the escapes in the files that ast reads
    for folder in arguments.folders:
        sources = dict(measure(folder, set(arguments.skip)))
        python = {path: sources[path] for path in sources if language_of(path.name) is PYTHON}
        c_family = {path: sources[path] for path in sources if path not in python}
        doubts = {path: source.doubt for path, source in sources.items() if source.doubt}
        print(f"{folder}: {len(sources)} files, {len(doubts)} in doubt")
        if arguments.list:
            for path, doubt in doubts.items():
                print(f"  doubt {path}: {doubt}")
        if c_family:
            compare_with_ctags(c_family, arguments.list)
        if python:
            compare_with_ast_and_radon(python, arguments.list)


def measure(folder: Path, skipped: Set[str]) -> Iterator[tuple[Path, Source]]:
    for path in sorted(folder.rglob("*")):
        language = language_of(path.name)
        if language and path.is_file() and skipped.isdisjoint(path.relative_to(folder).parts):
            try:
                yield path, extract("builtin", language, path.read_bytes(), for_ranking=False)
            except UnreadableSourceError as error:
                print(f"  skipped {path}: {error}")


def compare_with_ctags(sources: Mapping[Path, Source], listed: bool) -> None:
    ours = {(path, each.start_line) for path in sources for each in sources[path].functions}
    report("Ctags, by first line", ours, set(ctags_functions(list(sources))), listed)


def ctags_functions(paths: list[Path]) -> Iterator[Key]:
    by_parser = defaultdict(list)
    for path in paths:
        by_parser["C" if language_of(path.name) is C else "C++"].append(str(path))
    for parser, names in by_parser.items():
        options = [f"--language-force={parser}", f"--kinds-{parser}=f", "--extras=-{anonymous}"]
        tags = subprocess.run(
            ["ctags", "--options=NONE", *options, "-x", "--_xformat=%n %F", "-L", "-"],
            input="\n".join(names),
            capture_output=True,
            text=True,
            check=True,
        )
        for tag in tags.stdout.splitlines():
            line, name = tag.split(" ", 1)
            yield Path(name), int(line)


def compare_with_ast_and_radon(sources: Mapping[Path, Source], listed: bool) -> None:
    our_shapes: set[Key] = set()
    our_complexities: set[Key] = set()
    shapes: set[Key] = set()
    complexities: set[Key] = set()
    with_except_star: set[Key] = set()
    for path, source in sources.items():
        try:
            tree = ast.parse(path.read_bytes())
        except (SyntaxError, ValueError):
            continue
        for each in source.functions:
            our_shapes.add((path, each.start_line, each.end_line, each.metrics.parameters))
            our_complexities.add((path, each.start_line, each.metrics.cyclomatic))
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                shapes.add((path, node.lineno, node.end_lineno, count_parameters(node.args)))
        complexities.update(radon_complexities(path, tree))
        for node in ast.walk(tree):
            if isinstance(node, ast.TryStar):  # radon does not know it, and counts nothing
                node.__class__ = ast.Try  # type: ignore[assignment]
        with_except_star.update(radon_complexities(path, tree))
    report("ast, by lines and parameters", our_shapes, shapes, listed)
    report("radon, by complexity", our_complexities, complexities, listed=False)
    report("radon, with except* read as except", our_complexities, with_except_star, listed)


def radon_complexities(path: Path, tree: ast.AST) -> Iterator[Key]:
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            (function,) = ComplexityVisitor.from_ast(node).functions
            yield path, node.lineno, function.complexity


def count_parameters(arguments: ast.arguments) -> int:
    return sum(isinstance(child, ast.arg) for child in ast.iter_child_nodes(arguments))


def report(oracle: str, ours: Set[Key], theirs: Set[Key], listed: bool) -> None:
    agreed = len(ours & theirs)
    print(
        f"  {oracle}: recall {agreed / max(len(theirs), 1):.2%} of {len(theirs)},"
        f" precision {agreed / max(len(ours), 1):.2%} of {len(ours)}"
    )
    for path, line, *rest in sorted(ours ^ theirs) if listed else ():
        side = "extra" if (path, line, *rest) in ours else "missed"
        text = path.read_bytes().split(b"\n")[line - 1].strip().decode(errors="replace")
        print(f"    {side} {path}:{line} {rest or ''} {text[:100]}")


if __name__ == "__main__":
    main()
