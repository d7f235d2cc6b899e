"""Each service's JSON for one item, from its API or saved in a file, as an `Issue`."""

import re
from collections.abc import Collection, Iterable

from msgspec import Struct, field

from defectscan.records.labels import Issue
from defectscan.references import find_references

_ITEM_PAGE = re.compile(r"(https?://.+?)(?:/-)?/(issues|work_items|pulls?|merge_requests)/(\d+)/?")
_API_PART = re.compile(r"(?<=//)api\.(?=.*/repos/)|(?:/api/v\d)?/repos(?=/[^/]+/[^/]+$)")
_WISHES = frozenset({"enhancement", "feature", "wishlist"})


class Named(Struct):
    name: str


class Numbered(Struct):
    number: int
    url: str = ""


class GitLabLinks(Struct):
    closed_as_duplicate_of: str | None = None


class ForgeItem(Struct):
    """An issue or pull request of GitHub, the `gh` command, Gitea or GitLab."""

    number: int | None = None
    iid: int | None = None
    title: str | None = None
    body: str | None = None
    description: str | None = None
    state: str | None = None
    labels: list[Named | str] | None = None
    type: Named | str | None = None
    gh_type: Named | None = field(default=None, name="issueType")
    state_reason: str | None = None
    gh_state_reason: str | None = field(default=None, name="stateReason")
    html_url: str | None = None
    web_url: str | None = None
    url: str | None = None
    pull_request: dict[str, object] | None = None
    source_branch: str | None = None
    closes: list[Numbered] = field(default_factory=list, name="closingIssuesReferences")
    closed_by: list[Numbered] = field(default_factory=list, name="closedByPullRequestsReferences")
    links: GitLabLinks | None = field(default=None, name="_links")

    @property
    def address(self) -> str:
        return self.html_url or self.web_url or self.url or ""

    def issues(self, homes: Collection[str]) -> list[Issue]:
        """Itself, and the pull requests that it names as closing it."""
        number = self.number if self.iid is None else self.iid
        if number is None:
            raise ValueError("an item has no number")
        page = read_item_page(self.address)
        homes = [*homes, page.home] if page else homes
        is_merge_request = self.source_branch is not None or bool(page and page.key[0] == "!")
        key = f"!{number}" if is_merge_request else str(number)
        closes = _own_keys(self.closes, page)
        if is_merge_request or self.pull_request is not None or "/pull/" in self.address:
            closes += _closed_in(f"{self.title or ''}\n\n{self.body or self.description}", homes)
        types = [self.type, self.gh_type, *(self.labels or ())]
        names = tuple(each if isinstance(each, str) else each.name for each in types if each)
        duplicate = "duplicate" if self.links and self.links.closed_as_duplicate_of else None
        resolution = self.state_reason or self.gh_state_reason or duplicate
        return [
            Issue(key, names, resolution, tuple(dict.fromkeys(closes))),
            *(Issue(pull, closes=(key,)) for pull in _own_keys(self.closed_by, page)),
        ]


class JiraType(Struct, rename="camel"):
    name: str  # in the account's language
    untranslated_name: str | None = None


class JiraFields(Struct):
    issuetype: JiraType
    resolution: Named | None = None
    labels: list[str] | None = None


class JiraItem(Struct):
    key: str
    fields: JiraFields

    def issue(self) -> Issue:
        fields = self.fields
        resolution = fields.resolution.name if fields.resolution else None
        shown = fields.issuetype.name
        kind = fields.issuetype.untranslated_name or shown
        # The settings may know a type by the name that users see.
        labels = (*(fields.labels or ()), *({shown} - {kind}))
        return Issue(self.key, labels, resolution, kind=kind)


class BugzillaItem(Struct):
    id: int
    severity: str | None = None
    type: str | None = None
    resolution: str | None = None
    keywords: list[str] = field(default_factory=list)

    def issue(self) -> Issue:
        """Most sites have no types, and everything but an enhancement is a defect."""
        kind = self.type
        if not kind and self.severity:
            kind = "enhancement" if self.severity.casefold() in _WISHES else "defect"
        return Issue(f"bug {self.id}", tuple(self.keywords), self.resolution or None, kind=kind)


class ItemPage(Struct, frozen=True):
    home: str
    key: str


def read_item_page(url: str) -> ItemPage | None:
    """The project and key in the address of an issue, pull request or merge request."""
    page = _ITEM_PAGE.fullmatch(url.lower())
    if page is None:
        return None
    key = f"!{page[3]}" if page[2] == "merge_requests" else page[3]
    return ItemPage(_API_PART.sub("", page[1]), key)


def _own_keys(items: Iterable[Numbered], own: ItemPage | None) -> list[str]:
    pages = ((item, read_item_page(item.url)) for item in items)
    return [str(item.number) for item, page in pages if not (own and page) or page.home == own.home]


def _closed_in(description: str, homes: Collection[str]) -> list[str]:
    # Templates hold examples in comments: <!-- Write "Fixes #123" here -->
    first, *rest = description.split("<!--")
    visible = " ".join([first, *(part.partition("-->")[2] for part in rest)])
    return [
        reference.key
        for reference in find_references(visible)
        if reference.role == "closes" and reference.belongs_to(homes)
    ]
