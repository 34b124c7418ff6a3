"""A club's standings with 500 sheets and with 5,000: read again, and read after one more sheet."""

import random
import time
from datetime import UTC, datetime
from statistics import median

import psycopg

from kingas_domain.chain import Head, seal
from kingas_domain.events import Secret
from kingas_domain.sheet.commands import Confirm
from kingas_domain.sheet.decide import SHEET, enter_sheet
from kingas_domain.sheet.events import SheetEntered
from kingas_domain.terms import Rules
from kingas_domain.timestamps import later
from tests.bench.report import show_aim
from tests.bench.setting import kingas
from tests.bench.sizes import size
from tests.support.clubs import Club
from tests.support.stores import shared_stores

FEW, MANY = size(500, 1), size(5000, 2)
REQUESTS = size(20, 1)
FIRST = "2025-01-01T00:00:00.000Z"


def _store_sheets(club, count):
    chance, members = random.Random(count), [member.id for member in club.members]
    with psycopg.connect(club.server.database_url) as connection, connection.cursor() as cursor:
        for number in range(count):
            sheet, at, players = (
                f"{club.id}s{number}",
                later(FIRST, 60_000 * number),
                chance.sample(members, 4),
            )
            entered = SheetEntered(
                club.id, players[0], tuple(players), at[:10], at, Rules(), None, 60, ((16, -10, -3, 5),)
            )
            facts, state = [enter_sheet(entered)], SHEET.begin(sheet, entered, Secret(), at)
            for player in players:
                decision = SHEET.decide(state, Confirm(player, player), len(facts), at)
                facts, state = facts + decision.facts, decision.state
            events = seal(sheet, Head(), at, facts, str)
            rows = [(sheet, it.seq, it.hash, it.body.decode()) for it in events]
            cursor.executemany("INSERT INTO events VALUES (%s, %s, %s, %s)", rows)
            cursor.execute(
                "INSERT INTO streams (id, kind, seq, hash, club) VALUES (%s, 'sheet', %s, %s, %s)",
                [*rows[-1][:3], club.id],
            )
            cursor.execute("INSERT INTO outbox VALUES (DEFAULT, %s, 1, %s)", [sheet, len(events)])


def _read_ms(club):
    began = time.perf_counter()
    club.owner.get("/v1/leaderboard", club=club.id)
    return 1000 * (time.perf_counter() - began)


def _after_a_sheet_ms(club):
    club.sheet(played_on=datetime.now(UTC).date().isoformat())
    club.server.caught_up()
    return _read_ms(club)


def main():
    with shared_stores() as stores, kingas(stores) as server:
        clubs = [Club(server, "ABCDEFGHIJKL") for _ in range(2)]
        for club, count in zip(clubs, (FEW, MANY), strict=True):
            _store_sheets(club, count)
        server.caught_up()
        print("  a node's first read: {:.1f} ms and {:.1f} ms".format(*map(_read_ms, clubs)))
        for name, measure in {"read again": _read_ms, "after one more sheet": _after_a_sheet_ms}.items():
            few, many = map(median, zip(*([*map(measure, clubs)] for _ in range(REQUESTS)), strict=True))
            print(f"  {name}: {few:.1f} ms with {FEW:,} sheets, {many:.1f} ms with {MANY:,}")
            show_aim(name, many / few, at_most=1.25)
