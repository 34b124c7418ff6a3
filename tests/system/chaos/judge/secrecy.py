"""No hidden card, and nothing that would give one away, reached a client, Redis or a log."""

import json
import re
from typing import NamedTuple

from tests.system.chaos.evidence import CARD, WORD
from tests.system.chaos.judge.history import History

_REVEALING = ("partija_started", "deal_scored", "partija_ended", "partija_voided")
_ENVELOPE = re.compile(r'\{"hash":"[0-9a-f]{64}",')


class Knowledge(NamedTuple):
    """The cards of this deal and of the one before that all have seen, and those dealt to each seat."""

    shown: frozenset = frozenset()
    shown_before: frozenset = frozenset()
    dealt: tuple = (frozenset(),) * 4

    def after(self, event, secret):
        match event["type"]:
            case "deal_started":
                return Knowledge(shown_before=self.shown_before)
            case "deal_scored":
                return self._replace(shown_before=self.shown)
            case "cards_dealt":
                hands = zip(self.dealt, secret["hands"], strict=True)
                return self._replace(dealt=tuple(old | set(new) for old, new in hands))
            case "card_played":
                return self._replace(shown=self.shown | {event["data"]["card"]})
            case "trump_fixed":
                return self._replace(shown=self.shown | set(event["data"]["turned"]))
        return self

    def of(self, seat):
        return self.shown if seat is None else self.shown | self.dealt[seat]


class Secrets:
    def __init__(self, history, evidence):
        # By the hash of each event. Redis was also sent those that a restore then lost.
        self.history, self.known = history, {}
        self.words = set(evidence.credentials)
        for each in (history, *(History(restore.lost) for restore in evidence.restores)):
            self._learn(each)

    def _learn(self, history):
        for secret in history.secrets.values():
            self.words.update(WORD.findall(json.dumps(secret)))
        for events in history.streams.values():
            knowledge = Knowledge()
            for event in events:
                knowledge = self.known[event["hash"]] = knowledge.after(event, history.secret_of(event))

    def betrayed(self, text, cards=frozenset(), words=()):
        """What a text holds beyond the given cards and words."""
        return sorted(
            set(CARD.findall(text)) - cards | self.words.intersection(WORD.findall(text)) - {*words}
        )

    def betrayed_by_event(self, text, seat=None):
        event = json.loads(text)
        known, words = self.known.get(event["hash"], Knowledge()), []
        if event["type"] in _REVEALING and self.history.seats[event["stream"]]:
            # It may show the pack and the seed of its own deal, and no other.
            seeds = self.history.secrets[event["stream"], 1]["seeds"]
            words = [seeds[event["data"].get("deal") or 0]]
            text = json.dumps(event | {"data": event["data"] | {"pack": None}})
        return self.betrayed(text, known.of(seat), words)


def check_secrecy(history, evidence):
    secrets = Secrets(history, evidence)
    for place, leaks in (*_to_clients(secrets, evidence), *_to_redis(secrets, evidence)):
        if leaks:
            yield f"{place} holds {', '.join(leaks)}"
    for name, text in evidence.logs.items():
        if leaks := secrets.betrayed(text):
            yield f"the log of {name} holds {', '.join(leaks[:10])}"


def _to_clients(secrets, evidence):
    seat_of = secrets.history.seat_of
    for seen in evidence.sightings:
        known = secrets.known.get(seen.hash, Knowledge())
        leaks = secrets.betrayed(f"{seen.cards} {seen.words}", known.of(seat_of(seen.partija, seen.reader)))
        leaks += secrets.betrayed(seen.previous_cards, known.shown_before)
        yield f"the view of {seen.partija} at seq {seen.seq} for {seen.reader}", leaks
    for seen in evidence.subscriptions:
        for seq, text in seen.events:
            leaks = secrets.betrayed_by_event(text, seat_of(seen.partija, seen.reader))
            yield f"event {seq} of {seen.partija} for {seen.reader}", leaks
    for answer in evidence.answers:
        sent = json.dumps(answer.body)
        # An arbiter may read the reason of the dispute that it rules on.
        reason = answer.reply.get("dispute", {}).get("reason")
        # And an admin the reference of the payment that it reverses.
        words = [*WORD.findall(sent), reason, answer.reply.get("reference")]
        # And an owner the club's invitation, and a member the reasons for the changes to a sheet.
        changes = [*answer.reply.get("changes", ()), answer.reply.get("proposal") or {}]
        words += [answer.reply.get("invite"), *(change.get("reason") for change in changes)]
        leaks = secrets.betrayed(json.dumps(answer.reply), set(CARD.findall(sent)), words)
        yield f"the answer to {answer.path}", leaks
    for headers, body, _ in evidence.deliveries:
        yield f"notice {headers['webhook-id']}", secrets.betrayed(body)
    for notice, _ in evidence.pushes:
        yield f"push {notice['id']}", secrets.betrayed(json.dumps(notice))


def _to_redis(secrets, evidence):
    """Redis may be sent envelopes, which anybody may see, and its own password."""
    decoder, previous = json.JSONDecoder(), ""
    for argument in evidence.redis:
        rest, at = [], 0
        for found in _ENVELOPE.finditer(argument):
            rest.append(argument[at : found.start()])
            event, at = decoder.raw_decode(argument, found.start())
            place = f"event {event['seq']} of {event['stream']} in Redis"
            yield place, secrets.betrayed_by_event(argument[found.start() : at])
        if previous not in ("AUTH", "default"):
            yield "a command to Redis", secrets.betrayed(" ".join([*rest, argument[at:]]))
        previous = argument
