"""Which files are the project's own product code, and so take part in the ranking."""

import re
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from defectscan.errors import ConfigError
from defectscan.languages import LANGUAGES, language_of
from defectscan.records.tree import Tree

if TYPE_CHECKING:
    from defectscan.snapshot.patterns import FolderRules

_NOT_PRODUCT_FOLDER = r"""
    (?:.*[-_.])?(?:tests?|testsuites?|unittests?) | tests?[-_]?(?:data|cases|suite) | testing
    | regress | fixtures | bench(?:es|marks?)? | microbench | fuzz(?:ers?|ing)?
    | docs? | documentation | examples? | samples? | demos? | tutorials?
"""
_VENDORED_FOLDER = r"""
    _?vendor(?:ed)? | (?:third|3rd)[-_]?party | externals? | _?extern | _?deps | node_modules
    | site-packages | \.?venv | \.tox
"""
_NOT_PRODUCT_FILE = r"""
    (?: tests?_.* | tests | bench(?:_.*)?
      | .*[-_](?:tests?|unittests?|fuzzer) | .*_test(?:\d|_utils?) ) \.[^.]+
""" + "".join(f"| {language.test_files}" for language in LANGUAGES)
_GENERATED_FILE = r".*\.(?:pb|generated|tab|yy)\.[^.]+" + "".join(
    f"| {language.generated_files}" for language in LANGUAGES
)
_FORMER_SUFFIXES_OF_CPP = {".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"}


def _matcher(folder: str, file: str) -> Callable[[str], bool]:
    folders, files = (re.compile(name, re.VERBOSE | re.IGNORECASE) for name in (folder, file))

    def matches(path: str) -> bool:
        *parents, name = path.split("/")
        return bool(files.fullmatch(name)) or any(map(folders.fullmatch, parents))

    return matches


_NEVER = "(?!)"
_is_auxiliary = _matcher(_NOT_PRODUCT_FOLDER, _NOT_PRODUCT_FILE)
_BY_ATTRIBUTE = {
    "linguist-vendored": _matcher(_VENDORED_FOLDER, _NEVER),
    "linguist-generated": _matcher("_*generated_*", _GENERATED_FILE),
}


@dataclass(frozen=True)
class Scope:
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    # Each .gitattributes that mentions linguist: its folder as a prefix, and its text.
    attributes: tuple[tuple[str, str], ...] = ()
    # A file or folder that counts because the user named it, though by default it would not.
    named: str = ""
    # The same, even if its name would not leave it out. That changes nothing that is cached.
    insisted: str = field(default="", repr=False)
    everything: bool = False  # leave nothing out by default

    def __contains__(self, item: object) -> bool:
        path = str(item)
        if (known := self._known.get(path)) is None:
            known = self._known[path] = bool(language_of(path)) and self._admits(path)
        return known

    def has_folder(self, path: str) -> bool:
        """Whether a plainly named source file in that folder would count."""
        return f"{path}/_.c" in self

    def naming(self, path: str) -> "Scope":
        """Naming product code changes nothing, so its scores are those of a whole scan."""
        counts = path in self if language_of(path) else self.has_folder(path)
        return replace(self, named="" if counts else path, insisted=path)

    def insists_on(self, path: str) -> bool:
        """Whether the file counts even if its text says that it was generated."""
        return (
            self.everything
            or path == self.insisted
            or self._included(path)
            or self._attribute("linguist-generated", path) is False
        )

    def pathspec(self, tree: Tree) -> tuple[str, ...]:
        """For git: patterns that cover the scope in a tree. Each one costs git time."""
        paths = [file.path for file in tree.sources]
        chosen = [path for path in paths if path in self]
        suffixes = {path[path.rindex(".") :] for path in chosen} or {".c", ".h", ".py"}
        if suffixes - {".c", ".h", ".py"}:
            suffixes |= _FORMER_SUFFIXES_OF_CPP
        spared = _top_folders(paths) - _top_folders(chosen)
        return (
            *(f"*{suffix}" for suffix in sorted(suffixes)),
            *(f":(exclude,literal){name}/" for name in sorted(spared) if not self.has_folder(name)),
        )

    def _admits(self, path: str) -> bool:
        if self._excluded(path):
            return False
        if self.everything or self._is_named(path) or self._included(path):
            return True
        for attribute, looks_so in _BY_ATTRIBUTE.items():
            marked = self._attribute(attribute, path)
            if looks_so(path) if marked is None else marked:
                return False
        return not _is_auxiliary(path)

    def _is_named(self, path: str) -> bool:
        return bool(self.named) and f"{path}/".startswith(f"{self.named}/")

    def _attribute(self, name: str, path: str) -> bool | None:
        return self._attribute_rules[name].match(path) if self.attributes else None

    @cached_property
    def _known(self) -> dict[str, bool]:
        return {}

    @cached_property
    def _included(self) -> Callable[[str], bool]:
        return glob_matcher(self.include, "include")

    @cached_property
    def _excluded(self) -> Callable[[str], bool]:
        return glob_matcher(self.exclude, "exclude")

    @cached_property
    def _attribute_rules(self) -> dict[str, "FolderRules"]:
        from defectscan.snapshot.patterns import FolderRules

        rules = {name: FolderRules() for name in _BY_ATTRIBUTE}
        for name, folder_rules in rules.items():
            for prefix, text in self.attributes:
                folder_rules.add(prefix, _patterns_setting(name, text))
        return rules

    def __reduce__(self) -> tuple[type["Scope"], tuple[object, ...]]:
        """Workers compile the matchers for themselves."""
        return Scope, astuple(self)


def _top_folders(paths: Sequence[str]) -> set[str]:
    return {path.partition("/")[0] for path in paths if "/" in path}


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
