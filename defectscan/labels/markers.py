"""The kind of work that a subject declares, by a prefix or a gitmoji."""

import re
from typing import NamedTuple

from defectscan.labels.wording import Terms

# Conventional Commits, HAProxy's and NumPy's prefixes, and the list at gitmoji.dev.
FIXES = Terms("""
    fix/es/ed, bug/fix/fixes, hotfix, regression,
    🐛, :bug:, 🚑, :ambulance:, 🩹, :adhesive_bandage:, 🔒, :lock:, 🐞, :lady_beetle:
""")
CHORES = Terms("""
    doc/s/umentation, readme, changelog, typo/s, style, sty, lint, test/s/ing, tst, regtest/s,
    build, bld, ci, cmake, configure, deps, typing, typ, mypy, release, rel, examples, cleanup,
    📝, :memo:, ✏, :pencil2:, 💡, :bulb:, 🎨, :art:, 🚨, :rotating_light:, 💚, :green_heart:,
    👷, :construction_worker:, ✅, :white_check_mark:, 🧪, :test_tube:, 🔖, :bookmark:,
    🏷, :label:, ⬆, :arrow_up:, ⬇, :arrow_down:, 📌, :pushpin:, 📄, :page_facing_up:,
    📦, :package:, 🔨, :hammer:
""")
OTHER_WORK = Terms("""
    feat/ure, enh, refactor/ing, perf, optim, chore, maint, mnt, reorg, deprecate, minor, medium,
    major, debug, optimization, tidy-up,
    ✨, :sparkles:, ♻, :recycle:, ⚡, :zap:, 🔥, :fire:, 🎉, :tada:, 🚚, :truck:, 💥, :boom:,
    🏗, :building_construction:, ⚰, :coffin:, 🗑, :wastebasket:, 🔊, :loud_sound:, 🔇, :mute:
""")

# "fix(parser)!:", "BUG/MINOR:", "[3.12]", "PROJ-12", but not a sentence that holds a colon.
_PREFIX = re.compile(
    r"\W{0,4}?(?:\[([^]]{1,60})\]|([\w./,+-]{1,40})(?:\([^)]{0,40}\))?!? ?:(?!:)|[A-Z]{2,}-\d+)\s*"
)
_GITMOJI = re.compile(r"((?<![\w:]):[a-z_2]+:(?!:)|[\u2600-\u2bff\U0001f300-\U0001faff])\ufe0f?")


class MarkedSubject(NamedTuple):
    # The first prefix and the gitmoji. Later prefixes mostly name a component, such as "perf".
    leading: list[str]
    markers: list[str]
    summary: str  # what is left of the subject


def split_markers(subject: str) -> MarkedSubject:
    gitmoji = _GITMOJI.findall(subject)
    summary = _GITMOJI.sub("", subject).strip() if gitmoji else subject
    prefixes = []
    while prefix := _PREFIX.match(summary):
        # A path such as "lib/build" names a place, not a kind of work.
        prefixes.append((prefix[1] or prefix[2] or "").lower().partition("/")[0].strip())
        summary = summary[prefix.end() :]
    return MarkedSubject(prefixes[:1] + gitmoji, prefixes + gitmoji, summary)
