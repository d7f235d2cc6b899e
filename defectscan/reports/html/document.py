"""Fills in a page's template, and inlines what the page needs."""

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from defectscan.reports import risk_wording, testing_wording, unfixed_wording, wording
from defectscan.version import VERSION


def document(
    name: str, *, styles: Sequence[str], scripts: Sequence[str] = (), **context: object
) -> bytes:
    """The page from the template with that name. Each needs a `report` and a `headline`."""
    style = _joined("styles/{}.css", ("base", *styles))
    script = _joined("scripts/{}.js", ("theme", *scripts))
    # The browser runs nothing but these, and fetches nothing, whatever a repository holds.
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    template = _TEMPLATES.get_template(f"{name}.html")
    return template.render(context, style=style, script=script, policy=policy).encode()


def _joined(pattern: str, names: Sequence[str]) -> Markup:
    folder = files(__package__)
    return Markup("\n".join((folder / pattern.format(name)).read_text("utf-8") for name in names))


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _printable(value: object) -> object:
    """Escaping keeps users' text from being markup, and this keeps it from being invisible."""
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return wording.printable(str(value)) if is_text else value


def _breakable(name: str) -> Markup:
    """A name or path that may wrap between its words."""
    return Markup("<wbr>").join(re.split(r"(?<=[/_.:])(?=[^\W_])", wording.printable(name)))


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    finalize=_printable,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.globals.update(
    version=VERSION,
    wording=wording,
    risk_wording=risk_wording,
    testing_wording=testing_wording,
    unfixed_wording=unfixed_wording,
)
_TEMPLATES.filters.update(breakable=_breakable)
