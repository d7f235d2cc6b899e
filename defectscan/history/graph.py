"""Questions about the commit graph of a timeline, in which parents come before their children."""

from collections.abc import Iterable, Sequence

from defectscan.records.history import CommitNode


class CommitGraph:
    """Commits are known by their positions. Parents outside the timeline are left out."""

    def __init__(self, nodes: Sequence[CommitNode]) -> None:
        self._nodes = nodes
        self._position = {node.id: at for at, node in enumerate(nodes)}

    def merges(self) -> dict[int, list[int]]:
        """Each merge that brought in new commits, and those commits; all oldest first."""
        mainline, at = set(), len(self._nodes) - 1
        while at >= 0:
            mainline.add(at)
            at = self._first_parent(at)
        merges, landed = {}, -1
        for at, node in enumerate(self._nodes):
            if len(node.parents) > 1:
                floor = max(self._first_parent(at), landed)
                if brought := self._reachable(node.parents[1:], floor):
                    merges[at] = sorted(brought)
            if at in mainline:
                landed = at
        return merges

    def is_ancestor(self, earlier: int, later: int) -> bool:
        return earlier in self._reachable(self._nodes[later].parents, earlier - 1)

    def _first_parent(self, at: int) -> int:
        parents = self._nodes[at].parents
        return self._position.get(parents[0], -1) if parents else -1

    def _reachable(self, tips: Iterable[str], floor: int) -> set[int]:
        """The tips and their ancestors, as far as they come after the `floor`."""
        found: set[int] = set()
        pending = list(tips)
        while pending:
            at = self._position.get(pending.pop(), -1)
            if at > floor and at not in found:
                found.add(at)
                pending += self._nodes[at].parents
        return found
