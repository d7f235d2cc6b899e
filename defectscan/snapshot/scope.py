"""Which files are the project's own product code, and so take part in the ranking."""

import fnmatch
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from defectscan.errors import ConfigError
from defectscan.languages import LANGUAGES, language_of
from defectscan.records.source import Exclusion, ExclusionKind
from defectscan.records.tree import FolderVerdicts, Tree
from defectscan.snapshot import conventions

if TYPE_CHECKING:
    from defectscan.snapshot.patterns import FolderRules

_ATTRIBUTES: dict[ExclusionKind, str] = {
    "vendored": "linguist-vendored",
    "generated": "linguist-generated",
}
ANY_SOURCE = tuple(
    f":(icase)*{suffix}" for language in LANGUAGES for suffix in language.suffixes
)  # for git
_PLAIN_GLOB = re.compile(r"[\w.*/-]+")  # one that git and fnmatch read alike


@dataclass(frozen=True)
class Scope:
    """Decides by a file's path alone, so that it holds for any revision."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    # Each .gitattributes that mentions linguist: its folder as a prefix, and its text.
    attributes: tuple[tuple[str, str], ...] = ()
    # A file or folder that counts because the user named it, though by default it would not.
    named: str = ""
    everything: bool = False  # leave nothing out by default
    scripts: tuple[str, ...] = ()  # the names of the files that are source by their shebang
    folders: FolderVerdicts = field(default_factory=FolderVerdicts)

    def __contains__(self, item: object) -> bool:
        path = str(item)
        return self.is_source(path) and self.exclusion(path) is None

    def is_source(self, path: str) -> bool:
        """Scripts go by their names alone, so that one keeps its history when it moves."""
        return language_of(path) is not None or path.rpartition("/")[2] in self.scripts

    def exclusion(self, path: str) -> Exclusion | None:
        if path not in self._known:
            self._known[path] = self._exclusion(path)
        return self._known[path]

    def has_tests(self, paths: Iterable[str]) -> bool:
        """Whether any of the files is part of a test, in whatever language."""
        return any((found := self.exclusion(path)) and found.kind == "test" for path in paths)

    def insists_on(self, path: str, kind: ExclusionKind) -> bool:
        """Whether the file counts even though it looks like that kind."""
        is_named = bool(self.named) and f"{path}/".startswith(f"{self.named}/")
        marked = self._attribute(kind, path)
        return self.everything or is_named or self._included(path) or marked is False

    def naming(self, named: str, paths: Iterable[str]) -> "Scope":
        """Naming product code changes nothing, so its scores are those of a whole scan."""
        usual = Scope(scripts=self.scripts, attributes=self.attributes, folders=self.folders)
        inside = (path for path in paths if f"{path}/".startswith(f"{named}/"))
        return replace(self, named=named) if named and not any(p in usual for p in inside) else self

    def pathspec(self, paths: Collection[str]) -> tuple[str, ...]:
        """For git: few patterns that cover the scope's part of `paths`. Each costs git time."""
        kept = [path for path in paths if path in self]
        if not kept:
            return (*ANY_SOURCE, *(f"*{name}" for name in self.scripts))
        # An include pattern or an attribute may bring back a file that is named like a test.
        folders = {_top_folder(path) for path in paths} - {"", *map(_top_folder, kept)}
        left_out = set(filter(self.exclusion, folders))
        sources = [p for p in paths if self.is_source(p) and _top_folder(p) not in left_out]
        globs = {self._glob_like(path) for path in sources if self.exclusion(path)} - {""}
        endings = {p[p.rindex(".") :] if language_of(p) else p.rpartition("/")[2] for p in sources}
        return (
            *(f"*{ending}" for ending in sorted(endings)),
            *(f":(exclude,literal){folder}" for folder in sorted(left_out)),
            *(f":(exclude){glob}" for glob in sorted(globs) if not fnmatch.filter(kept, glob)),
        )

    def _glob_like(self, path: str) -> str:
        """A glob for the part of a path that would leave any file out, if there is one."""
        *folders, name = path.split("/")
        globs = (*(f"*/{folder}/*" for folder in folders), f"*_{name.rpartition('_')[2]}")
        plain = filter(_PLAIN_GLOB.fullmatch, globs)
        return next((glob for glob in plain if self.exclusion(glob.replace("*", "any"))), "")

    def _exclusion(self, path: str) -> Exclusion | None:
        if self._excluded(path):
            return Exclusion(path, "excluded", "it matches an exclude pattern")
        marked = (
            Exclusion(path, kind, f".gitattributes marks it {attribute}")
            for kind, attribute in _ATTRIBUTES.items()
            if self._attribute(kind, path)
        )
        found = (
            Exclusion(path, folder.kind, folder.reason)
            for folder in self.folders.left_out
            if path.startswith(folder.path)
        )
        signs = (*marked, *conventions.signs_in(path, self.folders.own), *found)
        return next((sign for sign in signs if not self.insists_on(path, sign.kind)), None)

    def _attribute(self, kind: ExclusionKind, path: str) -> bool | None:
        has_rules = self.attributes and kind in _ATTRIBUTES
        return self._attribute_rules[kind].match(path) if has_rules else None

    @cached_property
    def _known(self) -> dict[str, Exclusion | None]:
        return {}

    @cached_property
    def _included(self) -> Callable[[str], bool]:
        return glob_matcher(self.include, "include")

    @cached_property
    def _excluded(self) -> Callable[[str], bool]:
        return glob_matcher(self.exclude, "exclude")

    @cached_property
    def _attribute_rules(self) -> dict[ExclusionKind, "FolderRules"]:
        from defectscan.snapshot.patterns import FolderRules

        rules = {kind: FolderRules() for kind in _ATTRIBUTES}
        for kind, folder_rules in rules.items():
            for prefix, text in self.attributes:
                folder_rules.add(prefix, _patterns_setting(_ATTRIBUTES[kind], text))
        return rules

    def __reduce__(self) -> tuple[type["Scope"], tuple[object, ...]]:
        """Workers compile the matchers for themselves."""
        return Scope, astuple(self)


def _top_folder(path: str) -> str:
    return path[: path.find("/") + 1]


def script_names(tree: Tree) -> tuple[str, ...]:
    paths = (*(file.path for file in tree.sources), *tree.former_scripts)
    return tuple(sorted({path.rpartition("/")[2] for path in paths if not language_of(path)}))


def glob_matcher(globs: tuple[str, ...], option: str) -> Callable[[str], bool]:
    if not globs:
        return lambda path: False
    from defectscan.snapshot.patterns import compile_patterns

    try:
        return compile_patterns(re.sub(r"^\./", "/", glob) for glob in globs).match_file
    except ValueError as error:
        raise ConfigError(f"bad --{option} pattern: {error}. Write it as in .gitignore.") from error


def _patterns_setting(attribute: str, text: str) -> list[str]:
    """The patterns of a .gitattributes that set an attribute; negated, those that unset it."""
    patterns = []
    for quoted, plain, states in re.findall(r'(?m)^[ \t]*(?:"(.*)"|([^#\s]\S*))[ \t]+(.*)', text):
        for state in states.split():
            if state in (attribute, f"{attribute}=true"):
                patterns.append(quoted or plain)
            elif state in (f"-{attribute}", f"!{attribute}", f"{attribute}=false"):
                patterns.append(f"!{quoted or plain}")
    return patterns
