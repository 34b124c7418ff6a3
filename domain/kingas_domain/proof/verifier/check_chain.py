"""Check 1: every event is well formed, hashed and linked, and every secret is the one that was sealed."""

import re
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from msgspec import ValidationError, convert, to_builtins

from kingas_domain.canonical import canonical, digest
from kingas_domain.chain import GENESIS, envelope_class
from kingas_domain.events import Secret
from kingas_domain.partija.envelopes import EVENT_TYPES, PartijaEnvelope
from kingas_domain.proof.verifier.differences import difference
from kingas_domain.proof.verifier.strict_json import quote
from kingas_domain.proof.verifier.verdict import Fault
from kingas_domain.timestamps import to_ms

is_hash = re.compile("[0-9a-f]{64}").fullmatch
_is_salt = re.compile("[0-9a-f]{32}").fullmatch
# The years leave room to add a deadline or a dispute window.
_TIME = re.compile(r"(19[7-9]\d|[2-8]\d{3})-\d\d-\d\dT([01]\d|2[0-3]):\d\d:\d\d\.\d{3}Z", re.ASCII)
# Where an event's data begins in what is hashed, once its time is known to be well formed.
_DATA_BEGINS = len('{"at":"2000-01-01T00:00:00.000Z","data":')
_ENVELOPES = {name: envelope_class(event) for name, event in EVENT_TYPES.items()}


def check_chain(events: Sequence[dict[str, Any]]) -> tuple[list[PartijaEnvelope], dict[int, Secret]]:
    """The events as values, and the secrets that are there by `seq`."""
    log: list[PartijaEnvelope] = []
    secrets = {}
    envelope = None
    for seq, event in enumerate(events, start=1):
        public = event.copy()
        secret, stated, sealed = public.pop("secret", None), public.pop("hash"), event["sealed"]
        body = canonical(public)
        public["hash"] = stated
        _check_link(seq, public, body, envelope)
        log.append(envelope := _decode(seq, public, body))
        if bool(envelope.data.secret_members) != (sealed is not None):
            has = "must have a" if sealed is None else "has no"
            raise Fault("chain", seq, f"`sealed` is wrong: a {event['type']} event {has} secret.")
        if sealed is not None and not is_hash(sealed):
            raise Fault("chain", seq, "`sealed` is not a hash.")
        if secret is not None:
            secrets[seq] = _open_secret(seq, event)
    return log, secrets


def is_time(at: object) -> bool:
    if not isinstance(at, str) or not _TIME.fullmatch(at):
        return False
    try:
        to_ms(at)
    except ValueError:
        return False
    return True


def _check_link(seq: int, event: dict[str, Any], body: bytes, before: PartijaEnvelope | None) -> None:
    if event["seq"] != seq:
        raise Fault(
            "chain", seq, f"The event here has seq {quote(event['seq'])}: one is missing or misplaced."
        )
    if event["hash"] != sha256(body).hexdigest():
        raise Fault("chain", seq, "The event does not match its hash: it has been changed.")
    if event["prev"] != (before.hash if before else GENESIS):
        raise Fault("chain", seq, "The event is not linked to the one before it.")
    # The events of one command share their time.
    if not (before and event["at"] == before.at) and not is_time(event["at"]):
        raise Fault("chain", seq, f"{quote(event['at'])} is not a time as the log writes them.")
    if before and event["stream"] != before.stream:
        raise Fault("chain", seq, "The event belongs to another stream.")
    if before and event["at"] < before.at:
        raise Fault("chain", seq, f"Time goes back, from {before.at} to {event['at']}.")


def _decode(seq: int, event: dict[str, Any], body: bytes) -> PartijaEnvelope:
    try:
        envelope: PartijaEnvelope = convert(event, _ENVELOPES[event["type"]])
    except ValidationError as error:
        raise Fault(
            "chain", seq, f"The {event['type']} event is malformed: {quote(str(error), 120)}."
        ) from None
    # Decoding fills in defaults, and spells a suit in capitals. Later checks see only what it kept.
    if not body.startswith(canonical(envelope.data), _DATA_BEGINS):
        wrong = difference(event["data"], to_builtins(envelope.data))
        raise Fault("chain", seq, f"The {event['type']} event is malformed: {wrong}.")
    return envelope


def _open_secret(seq: int, event: dict[str, Any]) -> Secret:
    given = event["secret"]
    if digest(given) != event["sealed"]:
        raise Fault("chain", seq, "The secret is not the one that was sealed.")
    shape = EVENT_TYPES[event["type"]]
    required, optional = {"salt", *shape.secret_members}, set(shape.optional_secret_members)
    try:
        secret = convert(given, Secret)
    except ValidationError:
        secret = Secret()
    whole = canonical(secret) == canonical(given)
    if not (whole and _is_salt(secret.salt) and required <= given.keys() <= required | optional):
        raise Fault("chain", seq, f"The secret is not shaped like that of a {event['type']} event.")
    return secret
