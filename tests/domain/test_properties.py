"""Properties of random partijas, each from a fixed seed."""

import random
from collections import Counter
from functools import cache
from itertools import product

import pytest
from msgspec.structs import replace

from kingas_domain.cards import PACK
from kingas_domain.errors import AgainstTheRules, Refusal, WrongMoment
from kingas_domain.games.legality import legal_moves
from kingas_domain.games.moves import Cut, Pass, Play
from kingas_domain.games.trumps import REQUESTS
from kingas_domain.partija.commands import MakeMove
from kingas_domain.partija.decide import decide
from kingas_domain.partija.events import Passed
from kingas_domain.partija.evolve import advance, fold
from kingas_domain.settlement.results import clearing
from kingas_domain.shuffle import draw_first_dealer, shuffled_pack
from kingas_domain.terms import Rules, Stake
from tests.support.offline import OfflinePartija

HOUSE_RULES = [Rules(*choice) for choice in product((False, True), ("penalise", "refuse"))]
EVERY_MOVE = (*map(Play, PACK), Pass(), *REQUESTS, *map(Cut, (0, 1, 31, 32)))


def new_partija(seed):
    return OfflinePartija(seed, rules=HOUSE_RULES[seed % 4], stake=Stake(1 + 37 * seed, "EUR"))


@cache
def finished():
    return [new_partija(seed).play().state for seed in range(80)]


@pytest.mark.parametrize("seed", range(4))
def test_folding_any_prefix_gives_the_state_that_play_had(seed):
    partija = new_partija(seed)
    states = {partija.head.seq: partija.state}
    while partija.state.in_play:
        partija.move_at_random()
        states[partija.head.seq] = partija.state
    folded, reached = fold(partija.log[:1], partija.state.secret), 1
    for seq, state in states.items():
        folded, reached = advance(folded, partija.log[reached:seq]), seq
        assert folded == fold(partija.log[:seq], state.secret) == state


def refusal_due(deal, move):
    """What the rules say of a move by the seat to move, worked out without the domain's games."""
    if deal.phase != "play":
        allowed = [Cut(at) for at in range(1, 32)] if deal.phase == "cut" else REQUESTS
        return None if move in allowed else "wrong_move"
    laid = [each.card for each in deal.table]

    def fits(card):
        towards_the_jack = dict(zip("QKAT987", "JQKJT98", strict=True))
        return card[0] == "J" or towards_the_jack[card[0]] + card[1] in laid

    if move == Pass() and deal.number == 8:
        return "must_lay" if any(map(fits, deal.hand)) else None
    if not isinstance(move, Play):
        return "wrong_move"
    if move.card not in deal.hand:
        return "card_not_held"
    if deal.number == 8:
        return None if fits(move.card) else "does_not_fit"
    if deal.number != 7 and laid:
        for suit, code in ((laid[0][1], "must_follow_suit"), (deal.trump, "must_trump")):
            if any(card[1] == suit for card in deal.hand):
                return None if move.card[1] == suit else code
    return None


def outcome(partija, turn, seat, move):
    try:
        return decide(partija.state, MakeMove(turn, seat, move), partija.head.seq, partija.at).facts[0].event
    except Refusal as refusal:
        return type(refusal), refusal.code


@pytest.mark.parametrize("seed", range(8))
def test_every_listed_move_is_accepted_and_every_other_refused_with_its_code(seed):
    partija, codes = new_partija(seed), set()
    while deal := partija.state.in_play:
        for move in EVERY_MOVE:
            code, result = refusal_due(deal, move), outcome(partija, partija.state.turn, deal.to_move, move)
            codes.add(code)
            assert (move in legal_moves(deal)) == (code is None)
            if code == "must_lay" and partija.state.terms.rules.false_pass == "penalise":
                assert result.false_pass
            elif code:
                assert result == (AgainstTheRules, code)
            else:
                assert result.move == move
                assert not (isinstance(result, Passed) and result.false_pass)
        partija.move_at_random()
    assert len(codes) == 7


def test_the_moment_is_judged_before_the_move():
    partija, nonsense = new_partija(0), Cut(0)
    other = (partija.state.deal.to_move + 1) % 4
    assert outcome(partija, 1, other, nonsense) == (WrongMoment, "stale_turn")
    assert outcome(partija, 0, other, nonsense) == (WrongMoment, "not_your_turn")
    for idle in (partija.play(), OfflinePartija(players=("a",))):
        assert outcome(idle, idle.state.turn + 1, 0, nonsense) == (WrongMoment, "stale_turn")
        assert outcome(idle, idle.state.turn, 0, nonsense) == (WrongMoment, "not_playing")


def test_a_deals_scores_sum_to_what_its_game_allows():
    sums = {(number, extra): set() for number in range(1, 13) for extra in (False, True)}
    for state in finished():
        for number, played in enumerate(state.played, start=1):
            scores = played.scored.scores
            sums[number, state.terms.rules.last_trick_penalty].add(sum(scores))
            assert scores == tuple(
                sum(c.points for c in played.scored.charges if c.seat == s) for s in range(4)
            )
            assert all(played.first_turn <= charge.turn < played.end_turn for charge in played.scored.charges)
    for (number, extra), seen in sums.items():
        if number <= 4:
            assert {-16 - extra} <= seen <= {-8 - extra, -16 - extra, 8}
        else:
            assert seen == {{5: -8, 6: -8 - extra, 7: -16, 8: -8}.get(number, 24)}


def test_each_seat_deals_three_times_and_chooses_trump_once():
    for state in finished():
        dealers = [played.dealer for played in state.played]
        assert dealers == [(dealers[0] + step) % 4 for step in range(12)]


def test_results_sum_to_zero_and_amounts_follow_the_stake():
    for state in finished():
        settled = state.settled
        assert settled.totals == tuple(map(sum, zip(*state.scores, strict=True)))
        assert settled.results == tuple(4 * total - sum(settled.totals) for total in settled.totals)
        assert settled.amounts == tuple(state.terms.stake.per_point * result for result in settled.results)
        assert sum(settled.results) == 0


def test_transfers_clear_every_balance_in_fewer_payments_than_there_are_parties():
    chance = random.Random(1)
    for _ in range(3000):
        amounts = [chance.randint(-6, 6) for _ in range(chance.randint(1, 8))]
        balances = dict(enumerate([*amounts, -sum(amounts)]))
        payments = clearing(balances)
        assert len(payments) <= max(0, sum(map(bool, balances.values())) - 1)
        for payer, payee, amount in payments:
            assert balances[payer] < 0 < amount <= balances[payee]
            balances[payer] += amount
            balances[payee] -= amount
        assert not any(balances.values())


def chi_squared(counts, cells, trials):
    return sum((counts[cell] - trials / len(cells)) ** 2 / (trials / len(cells)) for cell in cells)


def test_the_shuffle_is_uniform_over_cards_and_places():
    # One seed, so that the players' entropy alone must mix the pack.
    trials = 12_000
    packs = (shuffled_pack("ab" * 32, "id", 1, ["", "", "", str(trial)]) for trial in range(trials))
    counts = Counter(cell for pack in packs for cell in enumerate(pack))
    # Its mean is 32 * 31 and its deviation 45. Skipping the rejection step in `below` gives over 1,250.
    assert 850 < chi_squared(counts, list(product(range(32), PACK)), 32 * trials) < 1135


def test_the_lot_is_uniform():
    chance = random.Random(2)
    counts = Counter(draw_first_dealer(chance.randbytes(32).hex(), "id", [""] * 4) for _ in range(4000))
    assert chi_squared(counts, range(4), 4000) < 16.3


@pytest.mark.parametrize("seed", range(2))
def test_a_view_is_the_same_whatever_the_cards_that_its_reader_cannot_see(seed):
    partija = new_partija(seed)
    while deal := partija.state.in_play:
        real = partija.state
        for seat in (None, 0, 1, 2, 3):
            seen = partija.view(seat)
            hands = tuple(hand if held_by == seat else () for held_by, hand in enumerate(deal.hands))
            partija.state = replace(
                real, secret=None, deal=replace(deal, pack=(), hands=hands, just_dealt=())
            )
            assert partija.view(seat) == seen
            partija.state = real
        if deal.phase == "trump":
            assert [len(partija.view(seat).deal.hand) for seat in range(4)].count(0) == 3
            assert len(partija.view(deal.to_move).deal.hand) == 3
        partija.move_at_random()
