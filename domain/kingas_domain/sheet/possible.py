"""Which scores a partija can give. Nobody saw the cards, so this is all that a sheet can be held to."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from kingas_domain.errors import AgainstTheRules
from kingas_domain.games import GAMES
from kingas_domain.games.count import MARKS, Count
from kingas_domain.games.no_tricks import NoTricks
from kingas_domain.games.penalties import SWEEP, PenaltyGame
from kingas_domain.games.rows import PRICE
from kingas_domain.games.trumps import REWARD, Trumps
from kingas_domain.values import SEATS, ZEROS, put

Scores = tuple[int, ...]

TRICKS = 8
# At the single price, the things that one of deals 1 to 6 counts are together worth this much.
AT_STAKE = 8


@cache
def possible_rows(deal: int, last_trick_penalty: bool) -> frozenset[Scores]:
    game = GAMES[deal]
    if isinstance(game, PenaltyGame):
        return frozenset(_penalties(game, last_trick_penalty and game.last_trick_rule_applies))
    if isinstance(game, Trumps):
        return frozenset(tuple(REWARD * tricks for tricks in taken) for taken in _shares(TRICKS))
    if isinstance(game, Count):
        return frozenset(
            tuple(
                -sum(price for price, payer in zip(MARKS.values(), payers, strict=True) if payer == seat)
                for seat in SEATS
            )
            for payers in product(SEATS, repeat=len(MARKS))
        )
    # A false pass costs what being last does.
    return frozenset(put(ZEROS, seat, -PRICE) for seat in SEATS)


def _shares(things: int) -> Iterator[Scores]:
    return (taken for taken in product(range(things + 1), repeat=4) if sum(taken) == things)


def _penalties(game: PenaltyGame, last_trick: bool) -> Iterator[Scores]:
    for taken in _shares(AT_STAKE // game.price):
        if game.doubles_and_sweeps and taken.count(0) == 3:
            yield tuple(SWEEP if own else 0 for own in taken)
            continue
        price = 2 * game.price if game.doubles_and_sweeps and 0 in taken else game.price
        row = tuple(-price * own for own in taken)
        if last_trick:
            # Where tricks are what costs, the last one cannot go to somebody who took none.
            yield from (put(row, s, row[s] - 1) for s in SEATS if taken[s] or not isinstance(game, NoTricks))
        else:
            yield row


def check_row(deal: int, row: Scores, last_trick_penalty: bool) -> None:
    if row in possible_rows(deal, last_trick_penalty):
        return
    if row in possible_rows(deal, not last_trick_penalty):
        why = "the last trick's point is missing" if last_trick_penalty else "a last trick has been charged"
        why += f", and this sheet is {'with' if last_trick_penalty else 'without'} `last_trick_penalty`"
    else:
        why = _why_not(deal, row, last_trick_penalty)
    shown = ", ".join(map(str, row))
    raise AgainstTheRules(
        "impossible_score", f"No play of deal {deal} ({GAMES[deal].name}) gives {shown}: {why}."
    )


def _why_not(deal: int, row: Scores, last_trick_penalty: bool) -> str:
    game = GAMES[deal]
    if isinstance(game, Trumps):
        if any(points < 0 or points % REWARD for points in row):
            return f"each trick earns {REWARD}, so a score is 0 or a positive multiple of {REWARD}"
        return f"its {TRICKS} tricks earn {TRICKS * REWARD} in all, and these add up to {sum(row)}"
    if isinstance(game, Count):
        return "the marks cost 1, 3, 5 and 7, which makes 16, and each is paid by one player"
    if not isinstance(game, PenaltyGame):
        return f"one player loses {PRICE}, for being last or for a false pass, and the others score 0"
    extra = int(last_trick_penalty and game.last_trick_rule_applies)
    but = ", apart from one point for the last trick" if extra else ""
    if not game.doubles_and_sweeps:
        return (
            f"{AT_STAKE} points are lost, {game.price} at a time{but}; this deal has no doubling and no sweep"
        )
    if max(row) > 0:
        return f"only a sweep gains points, and it scores +{SWEEP} for one player and 0 for the others"
    single, double = -AT_STAKE - extra, -2 * AT_STAKE - extra
    if sum(row) not in (single, double):
        return f"these add up to {sum(row)}, but the penalties make {single}, or doubled {double} if somebody took none"
    if min(row) <= sum(row) + extra:
        return f"whoever takes them all has a sweep, which scores +{SWEEP} and leaves the others 0"
    if extra and isinstance(game, NoTricks):
        but += ", which goes to somebody who took a trick"
    if sum(row) == single and 0 in row:
        return f"somebody took none, so the price doubles and the penalties make {double}"
    if sum(row) == single:
        return f"at the single price everybody loses {game.price} or a multiple of it{but}"
    return f"the price doubles only if somebody took none, and each loss is then a multiple of {2 * game.price}{but}"


@cache
def _ranges(last_trick_penalty: bool) -> dict[int, tuple[int, int]]:
    """For each sum that four totals can have, the least and the most that one of them can then be."""
    ranges = {0: (0, 0)}
    for deal in GAMES:
        steps = {(sum(row), row[0]) for row in possible_rows(deal, last_trick_penalty)}
        before, ranges = ranges, {}
        for (so_far, ends), (added, own) in product(before.items(), steps):
            reached = (ends[0] + own, ends[1] + own, *ranges.get(so_far + added, ()))
            ranges[so_far + added] = (min(reached), max(reached))
    return ranges


def check_totals(totals: Sequence[int], last_trick_penalty: bool) -> None:
    """Totals are held to their sum, which a slip in one of them nearly always spoils, and each to its range."""
    ranges, given = _ranges(last_trick_penalty), sum(totals)
    if given not in ranges:
        sums = ", ".join(map(str, sorted(ranges)))
        rule = "with" if last_trick_penalty else "without"
        why = f"they add up to {given}, but {rule} `last_trick_penalty` the sum is one of {sums}"
    elif not ranges[given][0] <= min(totals) <= max(totals) <= ranges[given][1]:
        why = "with the sum {}, a total lies between {} and {}".format(given, *ranges[given])
    else:
        return
    raise AgainstTheRules(
        "impossible_score", f"No partija gives the totals {', '.join(map(str, totals))}: {why}."
    )
