"""A study as text, Markdown or JSON. The first two lay out the same outline."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from defectscan.reports import View
from defectscan.reports.markdown.markup import escaped
from defectscan.reports.text.page import BOLD, Page
from defectscan.study.results import MethodComparison, RankTest, Study

ALPHA = 0.05

Table = Sequence[Sequence[str]]


class Section(NamedTuple):
    title: str
    table: Table = ()
    notes: Sequence[str] = ()


def as_json(study: Study) -> bytes:
    return msgspec.json.format(msgspec.json.encode(study)) + b"\n"


def as_text(study: Study, view: View) -> bytes:
    page = Page(view)
    for section in outline(study):
        page.gap()
        page.say(section.title, BOLD)
        if section.table:
            page.table(section.table)
        page.gap()
        for note in section.notes:
            page.say(note)
    return page.content()


def as_markdown(study: Study) -> bytes:
    blocks = []
    for section in outline(study):
        rows = [[escaped(cell) for cell in row] for row in section.table]
        rows[1:1] = [[":--", *["--:"] * (len(row) - 1)] for row in rows[:1]]
        blocks += [
            f"## {escaped(section.title)}",
            "\n".join(f"| {' | '.join(row)} |" for row in rows),
            "\n".join(f"- {escaped(note)}" for note in section.notes),
        ]
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def outline(study: Study) -> Iterator[Section]:
    """What was run, then the means over the data sets, then each data set's own figures."""
    legend = [f"{name}: {meaning}" for name, meaning in study.methods.items()]
    yield Section(f"{study.description} Seed {study.seed}.", notes=legend)
    yield _datasets(study)
    for title, comparisons in by_subject(study).items():
        heading = ["Labelled", *(f"{each.percent_labelled:g}%" for each in comparisons)]
        rows = [[name, *(f"{c.means[name]:.3f}" for c in comparisons)] for name in study.methods]
        yield Section(f"Mean {title}", [heading, *rows])
    if len(study.datasets) > 1:
        for title, comparisons in by_subject(study).items():
            yield from (_details(study, title, comparison) for comparison in comparisons)


def by_subject(study: Study) -> dict[str, list[MethodComparison]]:
    """Comparisons that differ only in the share of labels, under a title such as "AUC"."""
    subjects: dict[str, list[MethodComparison]] = {}
    for each in study.comparisons:
        title = f"{each.measure} with {each.learner}" if each.learner else each.measure
        subjects.setdefault(title, []).append(each)
    return subjects


def _datasets(study: Study) -> Section:
    heading = ["Name", "Rows", "Features", "Nominal", "Missing", "Classes", "Target"]
    rows = []
    for each in study.datasets:
        counts = each.rows, each.features, each.nominal, each.missing, len(each.classes)
        target = each.target if each.defective is None else f"{each.target} = {each.defective}"
        rows.append([each.name, *(f"{count:,}" for count in counts), target])
    notes = [f"In {each.name}: {note}" for each in study.datasets for note in each.notes]
    return Section("Data sets", [heading, *rows], notes)


def _details(study: Study, subject: str, comparison: MethodComparison) -> Section:
    def row(label: str, figures: Mapping[str, float], style: str) -> list[str]:
        cells = (format(figures[name], style) if name in figures else "" for name in study.methods)
        return [label, *cells]

    rows = [["Data set", *study.methods]]
    for place, dataset in enumerate(study.datasets):
        scores = {name: each[place] for name, each in comparison.scores.items()}
        rows.append(row(dataset.name, scores, ".3f"))
    rows += [row("Mean", comparison.means, ".3f"), row("Wins", comparison.wins, "d")]
    notes = []
    if test := comparison.test:
        rows += [row("Aligned rank", test.ranks, ".1f"), row("Finner p", test.adjusted_p, ".2g")]
        notes.append(verdict(test, study.control))
    title = f"{subject[0].upper()}{subject[1:]}, {comparison.percent_labelled:g}% labelled"
    return Section(title, rows, notes)


def verdict(test: RankTest, control: str) -> str:
    opening = f"Friedman Aligned Ranks: T = {test.statistic:.2f}, p = {test.p_value:.2g}."
    differing = [name for name, p_value in test.adjusted_p.items() if p_value < ALPHA]
    if test.p_value >= ALPHA or not differing:
        return f"{opening} No method differs significantly from {control} at {ALPHA}."
    sides = {
        "better": [name for name in differing if test.ranks[name] > test.ranks[control]],
        "worse": [name for name in differing if test.ranks[name] < test.ranks[control]],
    }
    claims = [f"{side} than {', '.join(names)}" for side, names in sides.items() if names]
    return f"{opening} At {ALPHA}, {control} is {'; and '.join(claims)}."
