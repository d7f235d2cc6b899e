import ast
import sysconfig
from pathlib import Path

import pytest

from defectscan.languages.python import PYTHON
from tests.languages.reading import names, only, read, shapes


def test_names_follow_classes_and_functions_but_not_other_blocks():
    code = """
        class A(Base):
            class B: pass
            if flag:
                async def m(self):
                    class C:
                        def n(self): ...
            define = classes = async_ = 1
        def f(): pass
        """
    assert names(PYTHON, code) == ["A.m", "A.m.C.n", "f"]


@pytest.mark.parametrize(
    ("body", "last_line"),
    [
        ("    a = 1\n\n    # trailing\n\n", 2),
        ("    a = 1\n# unindented\n    b = 2\n", 4),
        ("    a = [\n1,\n]\n", 4),
        ("    a = '''\ndef g():\n'''\n", 4),
        ('    """Only\na docstring."""\n', 3),
        ("    a = 1 + \\\n2\n", 3),
        ("    a = 'x\\\ndef g(): \\''  # \\\n", 3),
        ("    a = r'\\'' + R\"\\\\\" + '(' + ur'['\n", 2),
        ("        if a:\n\t  b()\n\tc()\n", 4),
        ("    a = f'''{\nb}\n{{'''\n", 4),
        ("    a = 1\n\f", 2),
    ],
)
def test_a_function_ends_with_its_last_statement(body, last_line):
    function, following = read(PYTHON, f"def f():\n{body}def next(): pass".encode()).functions
    assert (function.end_line, following.qualified_name) == (last_line, "next")


def test_a_decorated_function_starts_at_its_def():
    code = "@a.b(\n  c)\n@(lambda f: f)\nasync \\\n def f(\n) -> {1: 2}:\n  pass"
    assert shapes(read(PYTHON, code)) == [("f", 4, 7, 1)]


@pytest.mark.parametrize(
    ("signature", "count"),
    [
        ("()", 0),
        ("(self, a, /, b, *, c,)", 4),
        ("(*args, **kwargs)", 2),
        ("(a: dict[str, int] = {1: 2, 3: 4}, b=',') -> tuple[int, int]", 2),
        ("(key=lambda a, b: a, c=1)", 2),
        ("[T: (int, str), *Ts = *tuple[int]](a: T) -> (int, int)", 1),
        ("(a, (b, c))", 2),
        ("(  # a, b\n)", 0),
    ],
)
def test_parameters_are_counted(signature, count):
    assert only(PYTHON, f"def f{signature}: g(a, b)").metrics.parameters == count


@pytest.mark.parametrize("module", ["argparse", "dataclasses", "typing", "tarfile", "enum"])
def test_the_standard_library_reads_as_ast_and_radon_read_it(module):
    content = (Path(sysconfig.get_path("stdlib")) / f"{module}.py").read_bytes()
    expected = sorted(
        (node.lineno, node.end_lineno)
        for node in ast.walk(ast.parse(content))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    )
    source = read(PYTHON, content)
    assert [(each.start_line, each.end_line) for each in source.functions] == expected
    assert shapes(source) == shapes(read(PYTHON, content, "reference"))
