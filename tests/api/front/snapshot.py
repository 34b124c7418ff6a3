"""The schema as it was promised. `python -m tests.api.front.snapshot` adds to the promise, and never breaks it."""

import json
import sys
from pathlib import Path

from kingas_server.app import API, dependencies
from kingas_server.http.openapi.document import describe
from tests.api.front.compatibility import breaking_changes

SNAPSHOT = Path(__file__).with_name("openapi.snapshot.json")


def current():
    return describe(API, dependencies())


def promised():
    return json.loads(SNAPSHOT.read_text())


def without_prose(node, *, members=False):
    """Wording and the release's number may change freely. A member may itself be named `description`."""
    if isinstance(node, list):
        return [without_prose(item) for item in node]
    if not isinstance(node, dict):
        return node
    prose = () if members else ("info", "summary", "description", "examples", "x-error-codes")
    return {
        key: without_prose(value, members=key == "properties" and not members)
        for key, value in node.items()
        if key not in prose
    }


def refresh(document, path=SNAPSHOT):
    current = without_prose(document)
    if path.exists() and (broken := breaking_changes(json.loads(path.read_text()), current)):
        sys.exit("These changes would break clients:\n" + "\n".join(broken))
    path.write_text(_layout(current) + "\n")


def _layout(node, depth=0):
    """A line for each member of a schema and each answer of an operation, so that a diff can be read."""
    compact = json.dumps(node, sort_keys=True)
    if not isinstance(node, dict) or len(compact) < 200 or depth == 5:
        return compact
    lines = (f"{' ' * (depth + 1)}{json.dumps(key)}: {_layout(node[key], depth + 1)}" for key in sorted(node))
    return "{\n" + ",\n".join(lines) + f"\n{' ' * depth}}}"


if __name__ == "__main__":
    refresh(current())
