"""Each year's code in a repository, with the fixes that followed, as the product labels them."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from defectscan.features.tables import Description, fixes_after
from defectscan.history.lineage import Lineage
from defectscan.history.timeline import position_at
from defectscan.models.prior import Teacher
from defectscan.pipeline.past import Past
from defectscan.pipeline.project import Request, open_project
from defectscan.records.arrays import Floats
from defectscan.records.dates import YEAR
from defectscan.records.ledger import Census, Ledger
from defectscan.records.settings import Settings
from defectscan.repository import log

SNAPSHOTS = 10
WINDOW = Settings().history_years


@dataclass(frozen=True)
class Year:
    teacher: Teacher
    census: Census
    ledger: Ledger
    ends: int  # when the last of its outcomes was known
    function_fixes: Floats
    file_fixes: Floats

    def described(self, years: float = WINDOW) -> Description:
        return Description(self.census, self.ledger, years)


def read_years(clone: Path) -> list[Year]:
    """Oldest first."""
    with open_project(Request(clone)) as project:
        repository = project.need_repository("Fitting a prior")
        commit, tree = repository.resolve("HEAD"), project.tree()
        past = Past(project, repository, tree, project.scope(tree))
        timeline = past.timeline(commit, SNAPSHOTS + WINDOW)
        times = (timeline.now - back * YEAR for back in range(SNAPSHOTS + 1))
        stops = sorted({at for time in times if (at := position_at(timeline, time)) is not None})
        lineage = Lineage()
        labelled = past.labelled(timeline.commits, past.tracker(), stops)
        censuses = list(labelled.replay(lineage).values())
        teacher = Teacher(project.name, commit, log.roots(repository.git, commit)[-1])
    ledger = lineage.ledger()
    return [
        Year(teacher, census, ledger, later.time, *fixes_after(census, ledger, later.known))
        for census, later in pairwise(censuses)
    ]
