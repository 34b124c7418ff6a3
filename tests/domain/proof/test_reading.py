import json
import random

import pytest

from kingas_domain import Unreadable, frames, read_receipt, read_record, verify
from tests.domain.proof.forging import Forgery, record_of, resigned, verdict_on
from tests.domain.proof.partijas import cancelled, rule, ruled, unfinished, until_turn
from tests.support.cases import EXAMPLE_PACKS
from tests.support.offline import OfflinePartija

SAVED_AS = {
    "pretty and sorted": lambda value: json.dumps(value, indent=2, sort_keys=True).encode(),
    "CRLF": lambda value: (json.dumps(value, indent=1) + "\n").replace("\n", "\r\n").encode(),
    "as the server sends it": lambda value: json.dumps(
        value, ensure_ascii=False, separators=(",", ":")
    ).encode(),
    "text with a mark": lambda value: "\ufeff" + json.dumps(value),
    **{
        encoding: lambda value, encoding=encoding: json.dumps(value, ensure_ascii=False).encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
    },
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_record_and_a_receipt_read_the_same_however_they_were_saved(save):
    assert verify(read_record(save(ruled()))) == verdict_on(ruled())
    assert read_receipt(save(ruled()["receipt"])).signature == ruled()["receipt"]["signature"]


def text(**changes):
    return json.dumps(cancelled() | changes)


UNREADABLE = {
    "empty": b" \n",
    "cut short": text()[:900],
    "cut short ": text()[:-1],
    "not JSON": "<html>Bad gateway</html>",
    "extra data": text() + text(),
    "not UTF-8": json.dumps({"names": "Žilvinas"}, ensure_ascii=False).encode("cp1257"),
    "truncated data": text().encode("utf-16")[:-1],
    "some other JSON": "[1, 2]",
    "a receipt, not": json.dumps(cancelled()["receipt"]),
    'error "not_found"': '{"code": "not_found", "detail": "No such partija."}',
    'format is "kingas-record/2"': text(format="kingas-record/2"),
    "no events": text(events=[]),
    "events cannot be read": text(events=[1]),
    "receipt cannot be read": text(receipt={"seq": "1"}),
    "names cannot be read": text(names={"a": 1}),
    'unknown ruleset "kingas/2"': text().replace("kingas/1", "kingas/2"),
    'unknown type "table_flipped"': text().replace("partija_cancelled", "table_flipped"),
    "unknown currency QQQ": text().replace('"stake": null', '"stake": {"currency": "QQQ"}'),
    'lacks the member "prev"': text().replace('"prev"', '"secret"'),
    'unknown member "note"': text().replace('"prev"', '"note": 1, "prev"'),
    '"seat" is given twice': text().replace('"seat": 0', '"seat": 1, "s\\u0065at": 0'),
    '"0.0" is not written as an integer': text().replace('"seat": 0', '"seat": 0.0'),
    '"NaN" is not written as an integer': text().replace('"seat": 0', '"seat": NaN'),
    "larger than 2^53": text().replace('"seat": 0', f'"seat": {2**53}'),
    "larger than 2^53 ": "9" * 100_000,
    "lone surrogate": text(names={"a": "\ud800"}),
    "nested more than 16": "[" * 17 + "]" * 17,
    "nested more than 16 ": '{"a":' * 100_000,
    "larger than 32 MiB": b" " * (32 * 2**20 + 1),
    "more than 2,000 disputes": text(events=[cancelled()["events"][1] | {"type": "dispute_opened"}] * 2001),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_file_is_refused_with_its_cause(cause):
    with pytest.raises(Unreadable) as refusal:
        read_record(UNREADABLE[cause])
    assert cause.strip() in str(refusal.value)
    assert len(str(refusal.value)) < 200


# With no space in them, these are first tried by the quick reader of the server's own files.
COMPACT = {
    b'{"a":{"b":1,"b":1}}': "given twice",
    b'{"a":1,"\\u0061":2}': "given twice",
    b'{"a":[1.0]}': "not written as an integer",
    b'{"a":1e3}': "not written as an integer",
    b'{"a":[%d]}' % 2**53: "larger than 2",
    b'{"a":%d}' % -(2**53): "larger than 2",
    b'{"a":%d}' % 2**70: "larger than 2",
    b'{"a":"\\ud800"}': "lone surrogate",
    b'{"a":"\xed\xa0\x80"}': "lone surrogate",
    b'{"a":"\xff"}': "not UTF-8",
    b"[" * 17 + b"]" * 17: "nested more than 16",
    b'{"a":' * 100_000: "nested more than 16",
}


@pytest.mark.parametrize(("file", "cause"), COMPACT.items(), ids=COMPACT.values())
def test_a_compact_file_is_read_as_strictly_as_any(file, cause):
    with pytest.raises(Unreadable, match=cause):
        read_record(file)


def test_other_json_is_not_a_receipt():
    with pytest.raises(Unreadable, match="not a Kingas receipt"):
        read_receipt("{}")


ODD_VALUES = [
    None,
    True,
    0,
    -1,
    3,
    12,
    2**53 - 1,
    "",
    "kh",
    "AS",
    "\x1b[2J",
    "9999-12-31T23:59:59.999Z",
    [],
    {},
]


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def spoil(events, chance):
    by_type = {}
    for event in events:
        by_type.setdefault(event["type"], []).append(event)
    event = chance.choice(chance.choice(list(by_type.values()))[-2:])
    if chance.random() < 0.25:
        events.insert(chance.randrange(len(events) + 1), event | {"at": events[-1]["at"]})
    elif chance.random() < 0.15:
        events.remove(event)
    else:
        parent, key = chance.choice(list(places_in(event)))
        parent[key] = json.loads(json.dumps(chance.choice(ODD_VALUES)))


def short_arranged():
    partija = OfflinePartija(packs=EXAMPLE_PACKS).play(until_turn(37))
    return record_of(rule(rule(partija, 1, "adjusted", (0, 0, 0, 0)), 2, "void"), every_secret=True)


@pytest.mark.parametrize(("kind", "trials"), [(short_arranged, 900), (unfinished, 200), (cancelled, 400)])
@pytest.mark.slow
def test_no_signed_nonsense_crashes_the_verifier_or_the_replay(kind, trials):
    chance, record, found = random.Random(1), kind(), set()
    for _ in range(trials):
        forged = Forgery(record)
        spoil(forged.events, chance)
        try:
            read = read_record(json.dumps(resigned(forged.record)))
        except Unreadable:
            continue
        failure = verify(read).failure
        found.add(failure and failure.check)
        if failure:
            assert failure.detail.isprintable()
        else:
            assert len(frames(read)) in (0, 1 + sum("by" in event["data"] for event in read.events))
    assert found >= {"chain", "shuffle", "moves"}
