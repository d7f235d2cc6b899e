"""How Python projects name and write their tests and generated files."""

import re

from defectscan.languages.interface import Conventions

CONVENTIONS = Conventions(
    test_files=r"(?:conftest|noxfile)\.pyw?",
    generated_files=r".*_pb2(?:_grpc)?\.py",
    imports=re.compile(rb"^(?:from|import) +(\w[\w.]*)", re.MULTILINE),
    imported_name=lambda imported: imported.partition(".")[0],
    test_framework=re.compile(
        rb"""^(?:from|import)\ +
        (?:pytest|unittest|nose2?|django\.test|twisted\.trial|absl\.testing|testtools|hypothesis)\b""",
        re.MULTILINE | re.VERBOSE,
    ),
    test_case=re.compile(rb"^(?:    |\t)?(?:async )?def test(?:_|[A-Z])", re.MULTILINE),
    test_program=re.compile(rb"^assert\b", re.MULTILINE),
)
