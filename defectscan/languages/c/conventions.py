"""How C and C++ projects name and write their tests and generated files."""

import re

from defectscan.languages.interface import Conventions

CONVENTIONS = Conventions(
    test_files=r"test\.(?:c|cc|cpp) | conftest\.[^.]+",
    generated_files=r"moc_.*\.cpp | qrc_.*\.cpp | .*\.pb-c\.[ch] | .*\.zep\.[ch] | .*_generated\.h",
    imports=re.compile(rb'^[ \t]*#[ \t]*include[ \t]*(?:"|<(?=[^>\n]*/))([^">\n]+)', re.MULTILINE),
    imported_name=lambda imported: imported.rpartition("/")[2],
    test_framework=re.compile(
        rb"""\#(?<!.\#) [ \t]*include[ \t]*["<] [^">\n]*?    # with ^ first, a search is far slower
        (?<!\w) (?: g?test(?!_prod) | gmock | doctest | catch2?[./_] | cppunit | CUnit | cmocka
           | kunit | criterion | ztest | Qt?Test | CppUTest | (?:unity|check|benchmark)\.h )""",
        re.VERBOSE,
    ),
    test_case=re.compile(
        rb"""^[ \t]*(?: (?:TYPED_|TEMPLATE_|START_|[ZU])?TEST(?:_[FP]|_CASE\w*|_SUITE|_GROUP)?
           | SCENARIO | BOOST_\w+_TEST_CASE\w* | CPPUNIT_TEST | QTEST_\w*MAIN | BENCHMARK\w* | Test
           | RUN_TEST | cmocka_unit_test\w* | CU_add_test | KUNIT_CASE ) [ ]?\(""",
        re.MULTILINE | re.VERBOSE,
    ),
    test_program=re.compile(rb"^(?:int |void )?main ?\(", re.MULTILINE),
)
