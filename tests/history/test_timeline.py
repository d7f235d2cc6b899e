from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.history.timeline import build_timeline, positions_at
from defectscan.records.dates import DAY, YEAR
from defectscan.records.history import CommitNode

START = 1_500_000_000


def linear(times):
    nodes = [CommitNode(str(n), (str(n - 1),) if n else (), time) for n, time in enumerate(times)]
    return nodes[::-1]


def daily(days):
    return [START + day * DAY for day in range(days)]


def test_the_window_ends_at_the_scanned_commit():
    timeline = build_timeline(linear(daily(3000)), years=1)
    assert len(timeline.commits) == 366
    assert timeline.now == START + 2999 * DAY
    assert positions_at(timeline, [10.5 * DAY, 2 * YEAR]) == [354]


def test_the_walk_stops_soon_after_the_window():
    walk = iter(linear(daily(5000)))
    build_timeline(walk, years=1)
    assert len(list(walk)) > 4000


def test_stray_dates_take_their_neighbours():
    times = daily(100)
    times[30], times[31], times[60], times[80] = 0, 0, START + 70 * YEAR, START - 20 * YEAR
    timeline = build_timeline(linear(times), years=4)
    found = [node.time for node in timeline.commits]
    assert len(found) == 100
    assert [found[30], found[31], found[60], found[80]] == [times[n] for n in (29, 29, 59, 79)]
    assert found[81:] == times[81:]


def test_a_head_dated_far_ahead_does_not_empty_the_window():
    timeline = build_timeline(linear([*daily(100), START + 80 * YEAR]), years=4)
    assert len(timeline.commits) == 101
    assert timeline.now == START + 99 * DAY
    assert "time is counted from" in timeline.warnings[0]


@st.composite
def graphs(draw):
    nodes = [CommitNode("0", (), START)]
    for number in range(1, draw(st.integers(1, 30))):
        parents = draw(st.lists(st.integers(0, number - 1), min_size=1, max_size=2, unique=True))
        time = draw(st.sampled_from([0, START + number * DAY, START + 99 * DAY, 10**15]))
        nodes.append(CommitNode(str(number), tuple(map(str, parents)), time))
    return nodes[::-1]


@settings(derandomize=True, deadline=None)
@given(graphs())
def test_a_mainline_commit_is_preceded_by_exactly_its_ancestors(nodes):
    ancestors = {}
    for node in reversed(nodes):
        ancestors[node.id] = {node.id}.union(*(ancestors[parent] for parent in node.parents))
    timeline = build_timeline(nodes, years=100)
    assert timeline.commits[-1].id == nodes[0].id
    for position in timeline.mainline:
        so_far = timeline.commits[: position + 1]
        assert {node.id for node in so_far} == ancestors[so_far[-1].id]
        assert max(node.time for node in so_far) == so_far[-1].time


def test_a_long_silence_counts_little_and_is_named():
    timeline = build_timeline(linear([*daily(1000), START + 2900 * DAY]), years=4)
    assert (len(timeline.commits), timeline.span) == (1001, 1009 * DAY)
    assert "No commit is dated from 2020-04-18 to 2025-06-22" in timeline.warnings[0]
