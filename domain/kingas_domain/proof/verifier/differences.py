"""Saying where two JSON values part."""

from typing import Any

from kingas_domain.canonical import canonical
from kingas_domain.proof.verifier.strict_json import quote


def difference(recorded: dict[str, Any], expected: dict[str, Any]) -> str:
    """The first member in which two objects differ, as in: `seat` is 2, but should be 3."""
    for name in (*expected, *recorded):
        if name not in recorded:
            return f"`{name}` is missing"
        if name not in expected:
            return f"the member {quote(name)} does not belong there"
        has, wants = recorded[name], expected[name]
        if canonical(has) == canonical(wants):
            continue
        if isinstance(has, list | tuple) and isinstance(wants, list | tuple) and len(canonical(wants)) > 60:
            for index, (one, other) in enumerate(zip(has, wants, strict=False)):
                if canonical(one) != canonical(other):
                    return f"`{name}[{index}]` is {quote(one)}, but should be {quote(other)}"
            return f"`{name}` has {len(has)} items, but should have {len(wants)}"
        return f"`{name}` is {quote(has)}, but should be {quote(wants)}"
    raise ValueError("The objects are equal.")
