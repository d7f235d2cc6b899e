"""Measures Python with radon, which reads only the syntax of the running interpreter."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import structs
from radon.metrics import h_visit_ast, mi_compute
from radon.raw import analyze
from radon.visitors import ComplexityVisitor

from defectscan.errors import UnreadableSourceError
from defectscan.languages.formulas import derive
from defectscan.records.source import Constructs, Function, Metrics, Source, Span

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef


def function_spans(text: str) -> tuple[Span, ...]:
    with _parsing():
        return tuple(span for span, _ in _functions(ast.parse(text)))


def measure(text: str) -> Source:
    lines = text.split("\n")[:-1]
    with _parsing():
        tree = ast.parse(text)
        functions = tuple(_function(span, node, lines) for span, node in _functions(tree))
        cyclomatic = ComplexityVisitor.from_ast(tree).total_complexity
        parameters = sum(function.metrics.parameters for function in functions)
        return Source(_metrics(tree, lines, cyclomatic, parameters), functions)


def doubt(measured: Source, builtin: Source) -> None:
    """radon either parses the whole file or fails."""


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # they are about the scanned code
            yield
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise UnreadableSourceError(
            f"radon cannot parse it ({error}); try --extractor builtin"
        ) from error


def _functions(scope: ast.AST, prefix: str = "") -> Iterator[tuple[Span, FunctionNode]]:
    """Every `def`, in order. radon's own list leaves out the methods of inner classes."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, FunctionNode):
            yield Span(prefix + node.name, node.lineno, node.end_lineno or node.lineno), node
        if isinstance(node, FunctionNode | ast.ClassDef):
            yield from _functions(node, f"{prefix}{node.name}.")
        elif not isinstance(node, ast.expr):
            yield from _functions(node, prefix)


def _function(span: Span, node: FunctionNode, lines: list[str]) -> Function:
    (measured,) = ComplexityVisitor.from_ast(node).functions
    parameters = sum(isinstance(child, ast.arg) for child in ast.iter_child_nodes(node.args))
    first, last = span.start_line, span.end_line
    metrics = _metrics(node, lines[first - 1 : last], measured.complexity, parameters)
    return Function(node.name, span.qualified_name, first, last, metrics, Constructs(), b"")


def _metrics(node: ast.AST, lines: list[str], cyclomatic: int, parameters: int) -> Metrics:
    raw, halstead = analyze("\n".join(lines)), h_visit_ast(node).total
    metrics = derive(
        total_lines=max(len(lines), raw.loc),
        code_lines=raw.sloc,
        comment_lines=raw.single_comments + raw.multi,
        cyclomatic=cyclomatic,
        parameters=parameters,
        nesting=0,
        distinct_operators=halstead.h1,
        distinct_operands=halstead.h2,
        total_operators=halstead.N1,
        total_operands=halstead.N2,
    )
    comment_percent = 100 * (raw.comments + raw.multi) / raw.sloc if raw.sloc else 0
    index = mi_compute(halstead.volume, cyclomatic, raw.lloc, comment_percent)
    return structs.replace(metrics, maintainability=index)
