"""What a device signs: its acts, which are stored with their signatures, and its requests, which are not.

docs/formats.md has both formats.
"""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from nacl.bindings import crypto_sign_open
from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey

from kingas_domain.books.payments import PaymentState
from kingas_domain.canonical import canonical
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.events import Event, Signable, Signed
from kingas_domain.games.moves import Move
from kingas_domain.partija import events as e
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View
from kingas_domain.sheet.events import SheetAmended, SheetConfirmed
from kingas_domain.sheet.state import Sheet
from kingas_domain.terms import Stake

Statement = dict[str, Any]
Signing = Partija | Sheet | PaymentState

_TERMS = ("rules", "stake", "clock", "dispute_window_s", "shuffle")


def seat_act(player: str | None, entropy: str, terms: e.PartijaOpened | View) -> Statement:
    """The commitments need no member: the stream's id is their hash."""
    agreed = {name: getattr(terms, name) for name in _TERMS}
    return {"type": "take_seat", "player": player, "entropy": entropy, "terms": agreed}


def move_act(seat: int | None, turn: int, move: Move) -> Statement:
    return {"type": "move", "seat": seat, "turn": turn, "move": move}


def vote_act(seat: int | None) -> Statement:
    return {"type": "vote", "seat": seat}


def sheet_act(
    player: str, players: Sequence[str], rows: Sequence[Sequence[int]] | None, stake: Stake | None
) -> Statement:
    """No `rows` means a void."""
    return {"type": "confirm_sheet", "player": player, "players": players, "rows": rows, "stake": stake}


def payment_act(payer: str, to: str, amount: int, currency: str) -> Statement:
    return {"type": "confirm_payment", "from": payer, "to": to, "amount": amount, "currency": currency}


def act_message(stream: str, seen: str, act: Statement) -> bytes:
    return b"kingas-act/1\n" + canonical({"stream": stream, "seen": seen, "act": act})


def request_message(token_digest: bytes, at: int, method: str, target: str, body: bytes) -> bytes:
    """`at` is in seconds since 1970, and `target` is the path and any query, with their escapes undone."""
    hashes = {"token": token_digest.hex(), "body": sha256(body).hexdigest()}
    return b"kingas-request/1\n" + canonical({"at": at, "method": method, "target": target, **hashes})


class DeviceKey:
    def __init__(self, private_key: bytes) -> None:
        self._private = SigningKey(private_key)
        self.public = bytes(self._private.verify_key).hex()

    def sign(self, message: bytes) -> str:
        return self._private.sign(message).signature.hex()

    def sign_act(self, stream: str, seen: str, act: Statement) -> Signed:
        return Signed(self.public, seen, self.sign(act_message(stream, seen, act)))


def is_signature(key: str, signature: str, message: bytes) -> bool:
    try:
        crypto_sign_open(bytes.fromhex(signature) + message, bytes.fromhex(key))
    except BadSignatureError:
        return False
    return True


def has_money(state: Signing) -> bool:
    return isinstance(state, PaymentState) or state.terms.stake is not None


def check_signature(state: Signing, event: Signable, signed: Signed, since: Sequence[Event] | None) -> None:
    """Raises `Refusal`. `since` are the events between the one seen and this, or None if the stream lacks that one.

    A sheet's `state` is the one just before the event. Of any other stream, any state will do.
    """
    message = act_message(state.id, signed.seen, _act_of(state, event))
    if not (has_money(state) and is_signature(signed.key, signed.signature, message)):
        raise AgainstTheRules("bad_signature", "The signature does not fit the act.")
    if since is None or _is_outdated(event, since):
        raise WrongMoment("stale_signature", "The signature was made for another moment than this one.")


def _act_of(state: Signing, event: Signable) -> Statement:
    match event, state:
        case e.Moved(by="player") as moved, _:
            return move_act(moved.seat, moved.turn, moved.move)
        case e.SeatTaken() as taken, Partija():
            return seat_act(taken.player, taken.entropy, state.terms)
        case e.VoteCast() as vote, _:
            return vote_act(vote.seat)
        case SheetConfirmed() as confirmed, Sheet():
            rows = state.proposal.after if state.proposal else state.rows
            return sheet_act(confirmed.player, state.players, rows, state.terms.stake)
        case _, PaymentState(paid=paid):
            return payment_act(paid.payer, paid.to, paid.amount, paid.currency)
    raise AgainstTheRules("bad_signature", "No device signs what the server does.")


def _is_outdated(event: Signable, since: Sequence[Event]) -> bool:
    """An act is outdated by its own like, so that no signature counts twice, and by a change of what it is about."""
    match event:
        case e.Moved():
            return any(isinstance(it, e.Moved) for it in since)
        case e.SeatTaken():
            return any(isinstance(it, e.SeatTaken | e.SeatLeft) and it.player == event.player for it in since)
        case e.VoteCast():
            return any(
                isinstance(it, e.DealStarted) or (isinstance(it, e.VoteCast) and it.seat == event.seat)
                for it in since
            )
        case SheetConfirmed():
            # The author of an amendment signs its rows before it is stored.
            is_own = since and isinstance(last := since[-1], SheetAmended) and last.by == event.by
            return any(
                isinstance(it, SheetAmended) or (isinstance(it, SheetConfirmed) and it.player == event.player)
                for it in (since[:-1] if is_own else since)
            )
    return False
