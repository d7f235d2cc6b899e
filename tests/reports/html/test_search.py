from msgspec.structs import replace

from tests.reports import samples
from tests.reports.html.projects import fetcher, ranking


def test_exact_names_come_first_and_reasons_only_on_request(visit):
    report = ranking(
        ("a.py", "helper", 0.9, 20),
        ("parse/b.py", "load", 0.8, 20),
        ("c.py", "parse_all", 0.7, 20),
        ("d.py", "Url.parse", 0.1, 20),
    )
    helper, *others = report.functions
    page = visit(replace(report, functions=(replace(helper, reasons=("calls parse",)), *others)))
    page.search("parse")
    assert page.names() == ["Url.parse", "parse_all", "load"]
    page.click("#wider button", "Show 1 more whose reasons match")
    assert page.names() == ["Url.parse", "parse_all", "load", "helper"]
    page.search("calls")
    assert page.names() == ["helper"]


def test_places_are_found_as_people_paste_them(visit):
    page = visit(
        ranking(
            ("lib/url.cpp", "Url::parse", 0.5, 20),
            ("lib/url.cpp", "join", 0.4, 20),
            ("old/lib/ftp.py", "Ftp.parse", 0.3, 20),
        )
    )
    expected = {
        "lib/url.cpp:parse": ["Url::parse"],
        "url.cpp:Url::parse()": ["Url::parse"],
        "ftp.py::Ftp::parse": ["Ftp.parse"],
        "./lib": ["Url::parse", "join"],
        ".\\lib\\url.cpp:210:7:": ["join"],
        "/src/old/lib/ftp.py": ["Ftp.parse"],
        "OLD/ fixed": ["Ftp.parse"],
    }
    for query, names in expected.items():
        page.search(query)
        assert page.names() == names, query


def test_the_map_and_the_details_follow_the_search(visit):
    page = visit(fetcher(), "#show=lib/url.c:parse")
    page.search("main")
    assert page.each(".tile", "element.ariaLabel.split(',')[0]") == ["tool.c"]
    assert page.text("#details h2") == "main"
    page.search("nowhere")
    assert page.texts(".tile, tbody tr, #details h2") == []


def test_a_search_in_a_folder_offers_what_is_outside_it(visit):
    page = visit(fetcher(), "#in=lib&q=main")
    assert page.text("#count") == "0 of 4 functions in lib"
    page.click("#wider button", "Show 1 more from other folders")
    assert page.names() == ["main"]


def test_twenty_thousand_functions_are_all_searchable_in_a_small_page(visit):
    functions = (samples.function(n, path=f"{n % 40}/{n % 2000}.c") for n in range(1, 20_001))
    page = visit(samples.report(functions))
    assert page.run("return document.querySelectorAll('*').length") < 2000
    page.click("#more")
    assert len(page.names()) == 100
    page.search("19999")
    assert page.names() == ["step_19999"]
