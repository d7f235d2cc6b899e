"""The English of commit messages: the terms that tell one kind of work from another."""

import string
from collections.abc import Iterator

_WORD_BYTES = f"{string.ascii_lowercase}{string.digits}_#".encode()
_BREAK_BYTES = b".,:;()[]!?"
_SIMPLIFY = bytes(
    byte if byte in _WORD_BYTES else ord("." if byte in _BREAK_BYTES else " ")
    for byte in bytes(range(256)).lower()
)
BREAK = "."


class Words:
    """A text's words in lower case, without apostrophes. Punctuation becomes `BREAK`."""

    def __init__(self, text: str) -> None:
        plain = text.replace("\u2019", "").encode("ascii", "replace").translate(_SIMPLIFY, b"'")
        self.ordered = plain.decode().replace(BREAK, f" {BREAK} ").split()
        self.distinct = set(self.ordered)
        self.line = f" {' '.join(self.ordered)} "


class Terms:
    """Words and phrases, separated by commas. `leak/s/ed` means leak, leaks and leaked.

    Sets are built and searched several times faster than regular expressions of this size.
    """

    def __init__(self, listing: str) -> None:
        self._terms = set()
        for entry in listing.split(","):
            stem, *endings = entry.strip().split("/")
            self._terms.update([stem, *(stem + ending for ending in endings)])
        self._phrases_by_start: dict[str, list[str]] = {}
        for term in self._terms:
            if " " in term:
                self._phrases_by_start.setdefault(term.partition(" ")[0], []).append(f" {term} ")
        self._starts = frozenset(self._phrases_by_start)

    def __iter__(self) -> Iterator[str]:
        return iter(self._terms)

    def __contains__(self, term: str) -> bool:
        return term in self._terms

    def found_in(self, words: Words) -> list[str]:
        """Those that occur, in alphabetical order."""
        found = [*self._terms & words.distinct]
        for start in self._starts & words.distinct:
            found += [term[1:-1] for term in self._phrases_by_start[start] if term in words.line]
        return sorted(found)


_FIXING = """
    fix/es/ed/ing/up, bugfix/es, hotfix/es, repair/s/ed, unbreak, corrected, corrects, correcting,
    correction/s, rectify
"""
FIX_WORDS = Terms(_FIXING)
MENDING_VERBS = Terms(f"{_FIXING}, correct, silence, suppress, avoid, address, resolve, missing")
BUG_WORDS = Terms("bug/s/gy/let, regression/s, defect/s, vulnerability, vulnerabilities, cve, ghsa")
# "Fixed" as an adjective, and other words that only look like reports of a fault.
FALSE_FRIENDS = Terms("""
    fixed size/d/s, fixed point, fixed width, fixed length, fixed precision, fixed format,
    fixed number, fixed value/s, fixed array/s, a fixed, an fixed, to fixed, with fixed, use fixed,
    using fixed, of fixed, for fixed, on fixed, from fixed, the fixed, add fixed, support fixed,
    regression test/s/ing, regression suite, linear regression, logistic regression, bug report/s,
    bug tracker, error correction, stack overflow question, stack overflow answer, hang up,
    crash report/s/er/ing, crash test/s, crash handler, crash log/s, crash recovery,
    leak check/s/er/ing, leak detection, leak detector, deadlock detection, deadlock detector,
    gps fix, gnss fix, position fix, fix protocol, fault injection, error injection
""")
DENIALS = Terms("""
    not a bug/fix, not a bug fix, no bug/s, not a fix, not fix/ed, doesnt fix, dont fix, didnt fix,
    wont fix, cant fix, cannot fix, no fix, without fixing, to be fixed, will be fixed, will fix,
    mandatory to fix, required to fix, needed to fix, next fix, future fix, upcoming fix,
    bug . none, bug none, bug fix . no, not a regression, no regression/s, no crash/es, no leak/s
""")
NO_CHANGE = Terms("""
    no functional change/s, no functionality change/s, no behavior change/s, no behaviour change/s,
    no change in behavior, no change in behaviour, no change in functionality, nfc, cosmetic/s
""")

# The classifier weighs each group below as a whole, so a term that it never met still counts.

# What a program does when it has a bug.
FAILURES = Terms("""
    crash/es/ed/ing, segfault/s/ed/ing, segv, sigsegv, sigbus, segmentation fault, core dump,
    oops/es, panic/s, hang/s/ing, hung, deadlock/s, livelock, lockup/s, infinite loop/s,
    endless loop, busy loop, infinite recursion, leak/s/ed/ing/age, memleak/s, overflow/s/ed/ing,
    underflow/s, overrun/s, overread, over read, out of bound/s, oob, off by one, off by 1,
    use after free, uaf, double free, dangling, null deref/erence/erences,
    null pointer deref/erence/erences, null ptr deref/erence, npe, nullpointer/exception,
    division by zero, divide by zero, div by zero, race/s, racy, toctou, corrupt/s/ed/ion/ing,
    data loss, undefined behavior, undefined behaviour, ub, uninitialized, uninitialised,
    assertion failure/s, false positive/s, false negative/s, unsound/ness, unhandled, uncaught,
    attributeerror, keyerror, indexerror, unboundlocalerror, recursionerror, zerodivisionerror,
    denial of service
""")
WRONGS = Terms("""
    wrong/ly, incorrect/ly, erroneous/ly, broken, bogus, spurious, faulty, mistake/s/nly, forgot,
    forgotten, accidental/ly, inadvertent/ly, unintentional/ly, improper/ly, correctly, properly,
    correct, not working, doesnt work, does not work, didnt work, did not work, dont fail,
    do not fail, should not, shouldnt, must not, not work, isnt working, actually work, missed,
    mismatch/ed, work again, works again, now work/s, oversight, overlooked, silently, garbage,
    stale, stuck, unsafe, forever, indefinitely, premature/ly, inverted, misplaced, unintended,
    by mistake, by accident, intermittent/ly, nondeterministic, gracefully, add missing,
    added missing, adds missing
""")
# How fixes often begin, and other work less often.
REMEDIES = Terms("""
    prevent/s/ed, dont, do not, workaround, work around, restore/s/d, missing, resolve/s/d,
    solve/s/d, plug, fail/s/ed/ure/ures, problem/s, make sure, mitigate, harden, to work, cure,
    proper
""")
# What a fix makes the code do.
GUARDS = Terms("""
    avoid/s, ensure/s, handle/s, deal, guard, protect, reject, refuse,
    disallow, forbid, check/s, validate, verify, sanitize, stop/ped, catch, reset, clear, escape,
    respect, honor, honour, obey, preserve, keep, retain, initialize, initialise, ignore, skip,
    limit, cap, clamp, free, release, close, unlock, retry, propagate, treat, tolerate, cope,
    terminate, invalidate, account, abort, bail
""")
CONDITIONS = Terms("""
    when, if, before, after, unless, until, only, even, while, during, never, always, again, also,
    should, must, not, no longer, in case, actually, really, still
""")
EDGE_CASES = Terms("""
    null, nullptr, none, empty, zero, negative, nan, eof, oom, enomem, eintr, eagain, out of memory,
    invalid, malformed, illegal, bad, unknown, oversized, too long, too large, too big, too many,
    too early, truncated, truncation, trailing, twice, bounds, boundary, handling, stricter, length,
    edge case/s, corner case/s, error path/s, on error/s, on failure/s, return value/s,
    return code/s, error/s, exception/s, timeout/s, concurrent/ly
""")
TROUBLES = Terms("""
    fail/s/ed/ing/ure/ures, problem/s, cause/s/d, causing, lead to, leads to, leading to, led to,
    resulted in, resulting in, result in, broke, breaks, otherwise, missing, unexpected/ly, lost,
    reproduce/r/d, traceback, trigger/s/ed, issue/s, prevent/s, unable, ends up, end up, happen/s
""")
PAST_BEHAVIOUR = Terms("""
    previously, prior to this, before this, used to, would, could, might, wasnt, was not, werent,
    were not, didnt, did not, doesnt, does not, isnt, is not, was still, turns out
""")
ORIGINS = Terms("""
    introduced in, introduced by, introduced with, since commit, regression from, regression in,
    regression since, broken by, broken since, caused by
""")
CREDITS = Terms("""
    reported by, reported that, as reported, was reported, reported in issue, for reporting,
    reporter, found by, spotted, detected by, discovered, noticed by, pointed out, bug . http/s
""")
BUG_FINDERS = Terms("""
    fuzz/er/ing/ers, syzbot, syzkaller, coverity, asan, ubsan, tsan, msan, kasan, sanitizer/s,
    addresssanitizer, valgrind, security, hackerone, attacker, malicious, crafted
""")
FIX_STATEMENTS = Terms("""
    this fixes, this patch fixes, this commit fixes, this change fixes, this pr fixes, also fixes,
    fix this, fix it, fix that, fixes this, fixes it, fix by, fixed by, the fix, this fix, fix for,
    fix a, fixes a, fixed a, fix an, fixes an, fixed an, fixed bug, fixed issue, fixed regression,
    fix bug, fixes bug, root cause
""")
BACKPORTS = Terms("""
    must be backported, should be backported, to be backported, also be backported,
    may be backported, can be backported, could be backported, backport needed, backport is needed,
    backport to, backpatch, back patch, stable branches, stable versions
""")
TOOLCHAIN = Terms("""
    build/s/ing, built, compile/r/rs/s/d, compiling, compilation, gcc, clang, msvc, mingw, nvcc,
    visual studio, cmake, autotools, makefile, linker, linking, undeclared, warning/s, header file,
    includes, macro/s, ifdef/s, guards, pragma, constexpr, const, cast/s, c89, c99, c11, abi,
    symbol/s, dependency, dependencies, packaging, wheel/s, typing, type hint/s, annotation/s,
    silence, suppress, complains, prototype/s, declaration/s
""")
TESTING = Terms("""
    tests, testing, stress test/s, crash test/s, test failure/s, ci, nightly, coverage, doctest/s,
    benchmark/s
""")
TEXTS = Terms("""
    doc/s/ument/umentation/umented, docstring/s, comment/s, help, message/s, wording, log/s/ging,
    trace/s, tracing, debug/ging, verbose, example/s, name/s, naming, clarify, review, rebase
""")
SPEEDUPS = Terms("""
    performance, perf, fast/er, slow/er, speed/up/s, optimize/d, optimization/s, optimise,
    efficient/ly, efficiency, overhead, expensive, cheap/er, reduce/s, copies
""")
TIDYING = Terms("""
    unused, unnecessary, unneeded, redundant, superfluous, useless, obsolete, deprecate/d, legacy,
    dead code, not needed, no need, no longer needed, cleanup/s, clean up, cleaner, tidy, rename/d,
    refactor/ed/ing, simplify, simplifies, simpler, readability, readable, easier, clearer,
    consistency, duplication, move/d, split, helper/s, replace, style, nit/s, anymore, get rid of,
    no longer used, not used, never used, confusing, confusion, simplification, ease, harmless
""")
PLANS = Terms("""
    will be, will allow, will help, will make, will need, future, later, preparation, prepare,
    preliminary, next patch/es, next commit/s, following patch/es, upcoming, subsequent,
    for now, first step, the goal, the purpose, the idea
""")
NEW_FEATURES = Terms("""
    new, option/s/al, feature/s, support/s, api/s, implement/s/ation, introduce/s, allow/s, useful,
    ability, possible to, can now, configurable, adds, convenient, implemented, supported, exposed,
    provide/s, permit/s, define/s
""")

# How the subjects of features and upkeep begin.
WORK_VERBS = Terms("""
    add/s/ed/ing, implement/s/ed, introduce/s/d, support/s, new, initial, allow/s, enable/s,
    expose, provide, create, extend, refactor/ed/ing, rename/d, move/d, split, extract, simplify,
    cleanup/s, clean, tidy, reformat, optimize, optimise, speed, improve/s/d, deprecate, bump,
    upgrade, document, test/s, convert, migrate, port, prepare, release, modernize, rework,
    integrate, generalize, unify, consolidate, dedupe, deduplicate, optimization, annotate,
    inline, remove unused, remove dead, remove redundant, remove unnecessary, remove duplicate,
    drop support, remove support, report, log, show, print, display, parse, store
""")

# A subject of these alone does not say what was done.
FILLERS = Terms("""
    update/s/d, change/s/d, modified, edit/s/ed, wip, work, progress, in, on, misc, stuff, things,
    more, some, minor, small, few, commit, save/d, sync, snapshot, checkpoint, backup, tmp, temp,
    latest, code, file/s, via, upload, no, message, daily, auto, the, of, and, add/ed, new
""")

# Chores wherever they stand in a subject.
CHORES = Terms("""
    typo/s, spelling/s, misspelling/s, misspelled, grammar in, wording, docstring typo/s, readme,
    changelog, copyright, coding style, code style, codestyle, pep8, flake 8, lint/er/ers/ing,
    flake8, mypy, pyright, ruff, clang tidy, clang format, checkpatch, checksrc, cpplint,
    shellcheck, codespell, cspell, spellcheck/er, spell check/er, badwords, doxygen,
    compiler warning/s, build warning/s, compile warning/s, sparse warning/s, compile error/s,
    compiler error/s, compilation error/s, build error/s, build failure/s, build issue/s,
    build break/age, merge conflict/s, release notes, auto fixes, type annotation/s, type hint/s,
    review comment/s, flaky, flakey
""")
# Chores only as the very thing fixed: "fix comments", but not "fix comment parsing".
CHORE_OBJECTS = Terms("""
    doc/s/umentation, docstring/s, doctest/s, comment/s, grammar, example/s, style, formatting,
    indent/ation, whitespace/s, spacing, nit/s, warning/s, build/s/ing, compile, compiling,
    compilation, ci, makefile, cmake, include/s, typing,
    coverage, pylint, license, rebase
""")
DOCUMENTS = Terms("doc/s/umentation, docstring/s, comment/s, manual, manpage, example/s")
# Skipped in looking for the thing fixed: "fix some build problems again".
VAGUE_WORDS = Terms("""
    a, an, the, some, more, few, minor, small, various, several, another, two, up, again, error/s,
    issue/s, problem/s, failure/s, breakage, fallout/s, regression/s, bug/s, mistake/s, case/s
""")
LINKING_WORDS = Terms("""
    in, on, for, with, without, when, while, if, of, to, from, after, before, under, by, at, and,
    that, which, where, due, not, being, is, are, about, introduced, reported, found, caused
""")
BEFORE_A_VERB = Terms("""
    ., and, to, or, then, also, will, should, must, that, which, bug, not, dont, never, always,
    only, better, correctly, properly, gracefully, explicitly, now
""")
