import random

from defectscan.repository.mailmap import canonical_authors

NAMES = ["Ann", "ann", "Bo Li", "Çem", ""]
ADDRESSES = ["a@x.org", "A@X.org", "b@x.org", "c@x.org"]
SHAPES = ["{0} <{2}>", "{0} <{2}> <{3}>", "{0}  <{2}> {1} <{3}> # note", "# {0} <{2}>", "{0}"]


def test_a_mailmap_is_applied_as_git_applies_it(repo):
    choose = random.Random(0)
    authors = [f"{name} <{address}>" for name in NAMES for address in [*ADDRESSES, ""]]
    for _ in range(60):
        lines = (
            shape.format(*choose.choices(NAMES, k=2), *choose.choices(ADDRESSES, k=2))
            for shape in choose.choices(SHAPES, k=5)
        )
        mailmap = choose.choice(["\n", "\r\n"]).join(lines)
        repo.write({".mailmap": mailmap})
        by_git = repo.git("check-mailmap", "--stdin", stdin="\n".join(authors)).split("\n")
        assert canonical_authors(authors, mailmap) == dict(zip(authors, by_git, strict=True))


def test_a_byte_order_mark_is_no_part_of_a_name():
    assert canonical_authors(["A <a>"], "\ufeffAnn <a>\n") == {"A <a>": "Ann <a>"}
