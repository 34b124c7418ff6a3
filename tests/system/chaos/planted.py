"""`kingas` with bugs planted in it, for the judge to find."""

import asyncio
import dataclasses
import logging

from kingas_domain.books.ledger import Posting
from kingas_domain.partija import view
from kingas_domain.settlement.events import PartijaSettled
from kingas_projections import scoreboard
from kingas_projections.dispute_queue import DISPUTES
from kingas_projections.ledger.book import Book
from kingas_projections.registry import PROJECTIONS
from kingas_server.live.events import VisibleEvent
from kingas_server.webhooks.receiver import Receiver
from kingas_store.streams import Streams
from kingas_tools.cli import main


def forget_idempotency_keys_of_payments():
    start = Streams.start_together

    def starting(streams, prepare, *, key=None, author=None):
        # Only a payment has an author.
        return start(streams, prepare, key=None if author else key, author=author)

    Streams.start_together = starting


def send_a_stream_the_wrong_seats_cards():
    to = VisibleEvent.to
    VisibleEvent.to = lambda shown, seat: to(shown, None if seat is None else (seat + 1) % 4)


def score_the_first_deal_twice():
    mark = scoreboard._mark

    def marking(sheet, event):
        mark(sheet, event)
        if event.type == "deal_scored" and len(sheet.scores) == 1:
            mark(sheet, event)

    scoreboard._mark = marking


def show_all_hands_in_the_first_deal():
    deal_view = view._deal_view
    view._deal_view = lambda deal, seat, all_hands: deal_view(deal, seat, all_hands or deal.number == 1)


def log_the_seeds():
    start = Streams.start

    def starting(streams, stream, fact, *then, **options):
        logging.getLogger("kingas").debug("Opening with %s", fact.secret.seeds)
        return start(streams, stream, fact, *then, **options)

    Streams.start = starting


def book_payments_double():
    post = Book._post

    def posting(book, event, kind, postings):
        factor = 2 if kind == "payment" else 1
        return post(book, event, kind, [Posting(each.account, factor * each.amount) for each in postings])

    Book._post = posting


def take_the_news_of_a_start_for_delivered():
    post = Receiver.post

    async def posting(receiver, headers, body):
        return None if b"partija_started" in body else await post(receiver, headers, body)

    Receiver.post = posting


def hang_the_dispute_queue_at_the_first_settlement():
    async def applying(connection, events):
        if any(isinstance(event.data, PartijaSettled) for event in events):
            await asyncio.Event().wait()
        await DISPUTES.apply(connection, events)

    PROJECTIONS["disputes"] = dataclasses.replace(
        DISPUTES, events=DISPUTES.events | PartijaSettled, apply=applying
    )


# A node's workers import this file afresh under another name, and must have the bugs too.
forget_idempotency_keys_of_payments()
send_a_stream_the_wrong_seats_cards()
score_the_first_deal_twice()
show_all_hands_in_the_first_deal()
log_the_seeds()
book_payments_double()
take_the_news_of_a_start_for_delivered()
hang_the_dispute_queue_at_the_first_settlement()

if __name__ == "__main__":
    main()
