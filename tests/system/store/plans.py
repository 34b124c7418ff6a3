"""The plans that Postgres really ran, as auto_explain logs them, and what may be wrong with one."""

import json
import re

EXPLAINING = {
    "shared_preload_libraries": "auto_explain",
    "auto_explain.log_format": "json",
    "auto_explain.log_analyze": "on",
    "auto_explain.log_timing": "off",
}
# For the URL of a node, so that the test's own statements are not logged.
EXPLAINED = "?options=-cauto_explain.log_min_duration%3D0"
# These do not grow with play.
SMALL = {"checkpoints", "identity_version", "migrations", "signing_keys", "webhooks"}
# Nor does this part of a table: the open turns that wait to be pushed.
SMALL_INDEXES = {"webhook_retries_held"}

# All of one club is too much as well, so the column after `club` counts as the first.
_FIRST_COLUMNS = """
    SELECT indexrelid::regclass::text,
        coalesce(nullif(pg_get_indexdef(indexrelid, 1, true), 'club'),
            pg_get_indexdef(indexrelid, least(2, indnkeyatts), true)),
        indrelid::regclass::text
    FROM pg_index JOIN pg_class ON pg_class.oid = indrelid WHERE relnamespace = 'public'::regnamespace
"""


def logged_plans(log):
    decode = json.JSONDecoder().raw_decode
    return [decode(log, found.end())[0] for found in re.finditer(r" plan:\s+", log)]


def steps(step, parent=None):
    yield step, parent
    for child in step.get("Plans", ()):
        yield from steps(child, step)


def rows_touched(plan):
    counts = ("Actual Rows", "Rows Removed by Filter", "Rows Removed by Join Filter")
    return sum(step["Actual Loops"] * step.get(it, 0) for step, _ in steps(plan["Plan"]) for it in counts)


def whole_scans(server, plans):
    """The steps that would read all of a table or an index, however large it had grown."""
    indexes = server.sql(_FIRST_COLUMNS)
    first_column = {index: column for index, column, _ in indexes}
    growing = {table for *_, table in indexes} - SMALL
    found = set()
    for plan in plans:
        for step, parent in steps(plan["Plan"]):
            table, index = step.get("Relation Name"), step.get("Index Name")
            if (
                table not in growing
                or index in SMALL_INDEXES
                or step["Node Type"] in ("ModifyTable", "Tid Scan")
            ):
                continue
            by_key = index and re.search(rf"\({re.escape(first_column[index])} ", step.get("Index Cond", ""))
            one_end = index and parent and parent["Node Type"] == "Limit" and "Filter" not in step
            if not (by_key or one_end):
                found.add(f"{step['Node Type']} of {index or table}: {' '.join(plan['Query Text'].split())}")
    return sorted(found)
