import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.coverage.cobertura import read_cobertura
from defectscan.coverage.formats import read_report
from defectscan.coverage.lcov import read_lcov
from defectscan.coverage.lines import merged
from defectscan.errors import CoverageError
from tests.coverage.reports import cobertura, lcov

HITS = {"src/a.c": {1: 3, 2: 0, 5: 1}, "src/é b.py": {7: 0}}


def everything(path):
    return True


def read(tmp_path, content):
    file = tmp_path / "report"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return summary(read_report(file, everything))


def summary(records):
    lines = {paths: file.lines for paths, file in merged(records).items()}
    return {
        paths: (each.executable.tolist(), each.covered.tolist()) for paths, each in lines.items()
    }


@pytest.mark.parametrize("write", [lcov, cobertura])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_report_reads_the_same_however_it_was_saved(tmp_path, write, encoding, line_end):
    content = write(HITS).replace("\n", line_end).encode(encoding)
    assert read(tmp_path, content) == {
        ("src/a.c",): ([1, 2, 5], [1, 5]),
        ("src/é b.py",): ([7], []),
    }


def test_lcov_takes_checksums_huge_counts_repeated_lines_and_records_of_other_kinds(tmp_path):
    rows = "TN:\nSF:C:\\a.c\nVER:1\nFN:3,9,a.c:f\nDA:0,1\nDA:3,1.2e+19,x\nDA:3,0\nDA:4,-1"
    (record,) = read_lcov([f"{rows}\nBRDA:5,0,0,1\nend_of_record"], everything)
    assert summary([record]) == {("C:\\a.c",): ([3, 4], [3])}
    assert record.function_lines == {"f": 3}


def test_a_relative_name_in_cobertura_may_lie_under_any_of_its_roots(tmp_path):
    report = cobertura({"a.c": {1: 1}, "C:\\b.c": {1: 1}}, roots=["/ci/x & y", ""])
    assert list(read(tmp_path, report)) == [("/ci/x & y/a.c", "./a.c"), ("C:\\b.c",)]


@pytest.mark.parametrize("write", [lcov, cobertura])
def test_a_report_that_stops_anywhere_within_a_record_is_cut_short(tmp_path, write):
    whole = write({"src/a.c": HITS["src/a.c"]}).rstrip().encode()
    for end in range(whole.index(b"src"), len(whole)):
        with pytest.raises(CoverageError, match="cut short"):
            read(tmp_path, whole[:end])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ('{"files": {}}', "neither Cobertura XML nor LCOV"),
        (b"SQLite format 3\0\x10\xff", "neither Cobertura XML nor LCOV"),
        ("SF:a.c\nDA:one,1\nend_of_record\n", "damaged at 'DA:one,1'"),
        (f"SF:a.c\nDA:{10**30},1\nend_of_record\n", "damaged"),
        ("TN:\nDA:1,1\n", "without an SF: line"),
        ("SF:a.c\nDA:1,1\nSF:b.c\nend_of_record\n", "the record of a.c has no end"),
        ("<coverage><a></b></coverage>", "not well-formed"),
        ('<report><line nr="3" mi="0"/></report>', "not Cobertura"),
        ('<!DOCTYPE c [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><coverage>&b;</coverage>', "entity"),
        ('<!DOCTYPE c [<!ENTITY a SYSTEM "other.txt">]><coverage>&a;</coverage>', "entity"),
    ],
)
def test_a_report_that_cannot_be_used_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(CoverageError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize("write", [lcov, cobertura])
def test_a_report_is_never_held_whole(tmp_path, monkeypatch, write):
    monkeypatch.setattr("defectscan.coverage.formats._CHUNK", 2**12)
    file = tmp_path / "report"
    file.write_text(write({f"{'folder/' * 100}{number}.c": {1: 1} for number in range(2000)}))
    tracemalloc.start()
    try:
        assert sum(len(r.lines.covered) for r in read_report(file, everything)) == 2000
        assert tracemalloc.get_traced_memory()[1] < file.stat().st_size / 4
    finally:
        tracemalloc.stop()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.dictionaries(
        st.text("ab/.&<'\" é", min_size=1).filter(lambda name: name == name.strip()),
        st.dictionaries(st.integers(1, 10**6), st.integers(0, 2**64), max_size=8),
        max_size=4,
    ),
    st.integers(1, 50),
)
def test_both_formats_give_back_what_was_written_wherever_chunks_end(hits, size):
    expected = {
        (path,): (sorted(lines), sorted(filter(lines.get, lines))) for path, lines in hits.items()
    }
    xml = cobertura(hits)
    chunks = [xml[start : start + size] for start in range(0, len(xml), size)]
    assert summary(read_cobertura(chunks, everything)) == expected
    rows = lcov(hits).splitlines(keepends=True)
    chunks = ["".join(rows[start : start + size]) for start in range(0, len(rows), size)]
    assert summary(read_lcov(chunks, everything)) == expected
