"""A list of forgeries. Each changes a record, and gives the event at which the check must fail."""

import pytest

from tests.domain.proof.forging import KEY, Forgery


class Forgeries(list):
    def __call__(self, kind, check, cause):
        def register(forge):
            self.append(pytest.param((kind, forge, check, cause), id=forge.__name__))

        return register


def assert_caught(kind, forge, check, cause):
    """The forgery is numbered, sealed, chained and signed again with the real key."""
    forged = Forgery(kind())
    at_fault = forge(forged)
    verdict = forged.verdict(keys=[KEY])
    assert (verdict.ok, verdict.settlement) == (False, None)
    assert (verdict.failure.check, verdict.failure.seq) == (check, at_fault["seq"]), verdict.failure
    assert cause in verdict.failure.detail, verdict.failure
    assert [each.name for each in verdict.checks if not each.ok] == [check], verdict.checks


def change(event, **data):
    event["data"].update(data)
    return event


def drop(forged, event):
    """Gives the event that takes its place."""
    index = forged.events.index(event)
    del forged.events[index]
    return forged.events[index]
