"""The JSON Schema of the JSON report: `python -m defectscan.reports.schema` prints it."""

import sys

from msgspec import defstruct, json

from defectscan.records.backtest import Backtest
from defectscan.records.commits import CommitsReport
from defectscan.records.report import (
    SCHEMA_VERSION,
    Explanation,
    LabelsReport,
    MetricsReport,
    RankedFile,
    Report,
)
from defectscan.records.unfixed import UnfixedReport


def schema() -> bytes:
    """A scan's report is the root; the other commands' reports are among the definitions."""
    # msgspec cannot describe a union of records, and a function has every field of a file.
    explanation = defstruct(
        "Explanation", [("module", RankedFile)], bases=(Explanation,), kw_only=True
    )
    results = (
        Report,
        MetricsReport,
        LabelsReport,
        explanation,
        Backtest,
        CommitsReport,
        UnfixedReport,
    )
    references, definitions = json.schema_components(results)
    for result in results:
        definition = definitions[result.__name__]
        definition["properties"]["schema_version"] = {"const": SCHEMA_VERSION}
        # A field with a default stays optional, since reports from before it was added lack it.
        definition["required"] = ["schema_version", *definition["required"]]
    document = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "defectscan report",
        **references[0],
        "$defs": definitions,
    }
    return json.format(json.encode(document)) + b"\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(schema())
