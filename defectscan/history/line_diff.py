"""A rough diff of two revisions that are much alike. difflib takes longer than parsing both."""

from defectscan.history.hunks import Replacement

_RUN = 4  # so many equal lines end a hunk
_STRIDES = (64, 1)  # comparing many lines at once is faster


def replacements_between(old: list[bytes], new: list[bytes]) -> list[Replacement]:
    """What turns the old lines into the new. It is right, but may replace more than it need."""
    first_places = dict(zip(reversed(old), reversed(range(len(old))), strict=True))

    def past_equal_lines(i: int, j: int) -> tuple[int, int]:
        for stride in _STRIDES:
            while i + stride <= len(old) and old[i : i + stride] == new[j : j + stride]:
                i, j = i + stride, j + stride
        return i, j

    def next_equal_lines(old_start: int, new_start: int) -> tuple[int, int]:
        for j in range(new_start, len(new)):
            i = first_places.get(new[j], -1)
            if i >= old_start and old[i : i + _RUN] == new[j : j + _RUN]:
                while i > old_start and j > new_start and old[i - 1] == new[j - 1]:
                    i, j = i - 1, j - 1
                return i, j
        return len(old), len(new)

    found = []
    start, new_start = past_equal_lines(0, 0)
    while start < len(old) or new_start < len(new):
        end, new_end = next_equal_lines(start, new_start)
        text = b"".join(new[new_start:new_end])
        found.append(Replacement(start + 1, end + 1, text, new_end - new_start))
        start, new_start = past_equal_lines(end, new_end)
    return found
