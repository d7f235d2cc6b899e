import pytest
from msgspec.structs import replace

from defectscan.records.suspicions import Edit, Place, Suspicion
from defectscan.records.unfixed import UnfixedReport
from tests.reports import samples
from tests.reports.html.projects import BLOB, HOME, PHONE

SUSPICION = Suspicion(
    path="lib/ftp.c",
    start_line=41,
    end_line=41,
    function="resume",
    excerpt=("{", "\tif (size > max)", "\t\treturn 0;"),
    excerpt_line=40,
    kind="missed",
    fix=samples.FIXES[0],
    edit=Edit(path="lib/sftp.c", line=7, diff=(" {", "-if (size > max)", "+if (size >= max)")),
    id="5eed",
    also=(Place(path="lib/edited.c", start_line=9, end_line=9),),
)


def unfixed(suspicion):
    return UnfixedReport(
        project="fetcher",
        revision=samples.REVISION,
        web_url=HOME,
        uncommitted=("lib/edited.c",),
        fixes_compared=200,
        unfixed=(suspicion,),
    )


@pytest.mark.parametrize("result", [unfixed(SUSPICION), samples.change(unfixed=(SUSPICION,))])
def test_a_fixs_diff_stands_beside_todays_lines(visit, result):
    page = visit(replace(result, uncommitted=("lib/edited.c",)))
    assert page.texts("del, ins, mark") == [
        "if (size > max)",
        "if (size >= max)",
        "if (size > max)",
    ]
    assert page.each("mark", "element.dataset.margin") == ["41"]
    fix, today = page.each("figure", "element.getBoundingClientRect().toJSON()")
    assert (fix["top"], fix["right"] < today["left"]) == (today["top"], True)
    assert page.links(".suspicion") == [
        f"{BLOB}/lib/ftp.c#L41",
        f"{HOME}/commit/{'a1' * 20}",
        f"{HOME}/blob/{'a1' * 20}/lib/sftp.c#L7",
    ]
    assert page.text(".suspicion summary") == "Also lib/edited.c:9"


def test_code_is_never_markup_and_scrolls_in_its_own_box_on_a_phone(visit):
    edit = Edit(path=samples.AWKWARD, line=1, diff=(f"+{samples.AWKWARD}",))
    awkward = replace(SUSPICION, function=samples.AWKWARD, excerpt=(samples.AWKWARD,), edit=edit)
    page = visit(unfixed(awkward), size=PHONE)
    assert page.width() <= PHONE[0]
    assert page.text(".suspicion").count('<b id="planted">&amp;') == 4
    assert page.texts("#planted") == []
