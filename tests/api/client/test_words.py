import re
from typing import get_args

import pytest

from kingas_client import Words
from kingas_client.wire.notices import Notice, NoticeType
from kingas_client.words.phrases import PHRASES
from kingas_domain.cards import PACK, SUITS
from kingas_domain.games.moves import Cut, NameTrump, Pass, Play, TurnForHighest, TurnForSuit
from kingas_domain.partija.view import view_of
from kingas_domain.terms import Stake, Status
from tests.support.offline import OfflinePartija

EVERY_MOVE = [
    *map(Play, PACK),
    *map(Cut, range(1, 32)),
    *map(NameTrump, SUITS),
    *map(TurnForSuit, SUITS),
    TurnForHighest(),
    Pass(),
]
EVERY_WAY = pytest.mark.parametrize(
    "words", [Words(language, symbols=symbols) for language in ("en", "lt") for symbols in (False, True)]
)


def view(partija, seat, names=None):
    return view_of(partija.state, partija.log[-1], names or {}, seat)


@EVERY_WAY
def test_every_move_is_read_back_as_it_is_written(words):
    assert [words.parse(words.move(move), EVERY_MOVE) for move in EVERY_MOVE] == EVERY_MOVE


@pytest.mark.parametrize(
    ("move", "texts"),
    [
        (
            Play("KH"),
            ["čirvų karalius", "KH", " kh ", "Cirvu Karaliu", "K♥️", "♥K", "the King of Hearts!", "kingas"],
        ),
        (Play("KH"), ["c\u030cirvu\u0328 karalius", "dedu čirvų karalių", "k h"]),
        (Play("TS"), ["10s", "TS", "10 ♠", "pikų dešimtakė", "vynų 10", "ten of spades"]),
        (Play("AS"), ["as", "pikų tūzą"]),
        (Play("QD"), ["būgnų dama", "qd"]),
        (Cut(7), ["7", "cut 7", "perkeliu ties 7"]),
        (Pass(), ["Toliau!", "„Toliau!“", "pass"]),
        (NameTrump("C"), ["kryžiai", "trump is clubs", "koziris – kryžiai"]),
        (TurnForSuit("H"), ["versti iki čirvų", "turn hearts"]),
    ],
)
def test_a_move_is_read_as_people_type_it(move, texts):
    assert [Words().parse(text, EVERY_MOVE) for text in texts] == [move] * len(texts)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "king",
        "not the king of hearts",
        "KH?",
        "KH QH",
        "KČ",
        "K Č",
        "0",
        "32",
        "-3",
        "٣",
        "9" * 5000,
        "7 8",
    ],
)
def test_doubtful_text_is_no_move(text):
    with pytest.raises(ValueError, match="That is not a move"):
        Words().parse(text, EVERY_MOVE)


def test_a_move_that_is_not_legal_is_refused_with_those_that_are():
    with pytest.raises(ValueError, match=r"^Dabar negalima: čirvų karalius\. Jūsų ėjimas: pikų tūzas$"):
        Words("lt").parse("KH", [Play("AS")])
    with pytest.raises(ValueError, match="not your move"):
        Words().parse("KH", [])


@EVERY_WAY
def test_a_table_shows_its_readers_hand_and_no_other(words):
    partija = OfflinePartija(3)
    while deal := partija.state.in_play:
        shown = words.table(view(partija, 0)).split("\n", 2)[2]
        assert all(words.card(card) in shown for card in deal.hands[0])
        assert not any(words.card(card) in shown for hand in deal.hands[1:] for card in hand)
        partija.move_at_random()


def test_a_score_sheet_has_the_deals_the_results_and_the_money():
    partija = OfflinePartija(3, stake=Stake(5, "EUR"))
    while partija.state.in_play:
        partija.move_at_random()
    players = [seat.player for seat in partija.state.seats]
    last = view(partija, 0, dict(zip(players, ["Ona", "Rūta", "Jonas", "Li\x1bna"], strict=True)))
    lines = Words("lt").score_sheet(last).splitlines()
    assert lines[0] == r"Ona (jūs) | Rūta | Jonas | Li\x1bna"
    assert [list(map(int, line.split(": ")[1].split(" | "))) for line in lines[1:13]] == list(
        map(list, last.scores)
    )
    assert lines[1].startswith("1. Neimti kirčių: ")
    assert lines[-1].startswith(f"EUR: Ona (jūs) {last.settlement.amounts[0] / 100:+.2f}, Rūta ")


def test_every_notice_and_status_has_words_and_a_new_notice_gets_general_ones():
    keys = [f"notice.{kind}" for kind in get_args(NoticeType)] + [f"status.{it}" for it in get_args(Status)]
    assert set(keys) - PHRASES.keys() == {"status.playing"}
    due = Notice("1", "payment_due", "a", "", to="b", amount=1250, currency="EUR", reference="RF18")
    assert Words().notice(due, {"b": "Ona"}) == "You are to pay 12.50 EUR to Ona. Reference: RF18"
    assert Words().notice(Notice("1", "earthquake", "a", "")) == "There is news for you."
    assert "removed" in Words().notice(Notice("1", "membership_changed", "a", "", change="removed"))
    for kind in get_args(NoticeType):
        assert Words("lt").notice(Notice("1", kind, "a", "")) != Words().notice(Notice("1", kind, "a", ""))


def test_both_languages_have_the_same_placeholders():
    for key, texts in PHRASES.items():
        english, lithuanian = (set(re.findall(r"{(\w+)}", text.replace("{of}", "{suit}"))) for text in texts)
        assert english == lithuanian, key
