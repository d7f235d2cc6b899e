"""What is compared of a statement, and how alike two statements are."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import lru_cache
from string import ascii_letters

from msgspec import Struct
from msgspec.structs import replace

from defectscan.languages.interface import Language
from defectscan.records.statements import Role, Statement

_VARIABLE, _STRING = b"_", b'""'
_BRACKETS = frozenset(b"( ) [ ] { } , ; . -> :".split())
_BEFORE_MEMBER = frozenset(b". -> struct enum union goto".split())
_NAME_START = frozenset(f"{ascii_letters}_$".encode() + bytes(range(0x80, 0x100)))
_WORD_PART = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


class Form(Struct, frozen=True, gc=False):
    """Variables can be renamed without changing the meaning. Words cannot: they are the names of
    functions, members, types and constants."""

    tokens: tuple[bytes, ...]
    role: Role
    shape: bytes  # the tokens, with variables and strings blanked
    words: frozenset[bytes]
    variables: tuple[bytes, ...]  # each use, in order
    terms: frozenset[bytes]  # all tokens but brackets and separators
    substance: float  # from 0 to 1: how much it means to find this statement elsewhere


def forms_of(language: Language, statements: Iterable[Statement]) -> list[Form]:
    return [_form(language, statement.tokens, statement.role) for statement in statements]


@lru_cache(maxsize=2**18)
def _form(language: Language, tokens: tuple[bytes, ...], role: Role) -> Form:
    keywords, shape, words = language.vocabulary, list(tokens), []
    variables: list[bytes] = []
    padded = (b" ", *tokens, b" ")
    for index, token in enumerate(tokens):
        if token[0] not in _NAME_START:
            if is_string(token) and len(token) > 4:
                shape[index] = _STRING
        elif token not in keywords:
            before, after = padded[index], padded[index + 2]
            is_type = after[0] in _NAME_START and after not in keywords
            if role == "head" and after in (b"(", b":") and not variables:
                words.append(token)
                shape[index] = _VARIABLE  # so that a copy under another name has the same shape
            elif after == b"(" or before in _BEFORE_MEMBER or is_type or token[:1].isupper():
                words.append(token)
            else:
                variables.append(token)
                shape[index] = _VARIABLE
    terms, distinct = frozenset(tokens) - _BRACKETS, frozenset(words)
    substance = min((len(terms) + 2 * len(distinct)) / 10, 1)
    return Form(tokens, role, b" ".join(shape), distinct, tuple(variables), terms, substance)


def likeness(one: Form, other: Form) -> float:
    """From 0 to 1: the share of terms in common, with words counting three times."""
    if (one.role == "head") != (other.role == "head"):
        return 0.0
    if one.shape == other.shape:
        return 1.0
    shared = len(one.terms & other.terms) + 2 * len(one.words & other.words)
    held = len(one.terms) + len(other.terms) + 2 * (len(one.words) + len(other.words))
    return min(shared / max(held - shared, 1), 0.9)


def renamed(form: Form, names: Mapping[bytes, bytes]) -> Form:
    if names.keys().isdisjoint(form.variables):
        return form
    new = {variable: names.get(variable, variable) for variable in form.variables}
    tokens = tuple(new.get(token, token) for token in form.tokens)
    variables = tuple(new[variable] for variable in form.variables)
    return replace(form, tokens=tokens, variables=variables, terms=frozenset(tokens) - _BRACKETS)


def heart_of(forms: Iterable[Form]) -> Form:
    """The statement with most substance."""
    return max(forms, key=lambda form: form.substance)


def substance_of(forms: Iterable[Form]) -> float:
    return sum([form.substance for form in forms])


def is_string(token: bytes) -> bool:
    return token[0] in b"\"'"


def terms_in(forms: Iterable[Form]) -> frozenset[bytes]:
    return frozenset().union(*[form.terms for form in forms])


def words_in(forms: Iterable[Form]) -> frozenset[bytes]:
    return frozenset().union(*[form.words for form in forms])


def variables_in(forms: Iterable[Form]) -> frozenset[bytes]:
    return frozenset().union(*[form.variables for form in forms])


def assigned_in(forms: Iterable[Form]) -> set[bytes]:
    tokens = [b"", *(token for form in forms for token in form.tokens), b""]
    return {
        token
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if after in (b"=", b"in", b":") or before == b"as"
    }


def names_in(forms: Sequence[Form]) -> frozenset[bytes]:
    return words_in(forms) | variables_in(forms)


def overlap(one: Set[bytes], other: Set[bytes]) -> float:
    """The share of all their members that both have."""
    return len(one & other) / max(len(one | other), 1)


def parts_of(terms: Iterable[bytes]) -> set[bytes]:
    """The lower-case pieces of names: `ssl` and `cert` of `sslCert`."""
    return {part.lower() for part in _WORD_PART.findall(b" ".join(terms))}
