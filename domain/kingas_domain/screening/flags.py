"""From the tallies of many partijas to p-values and flags."""

from collections import defaultdict
from collections.abc import Sequence
from math import erfc, fsum, sqrt

from kingas_domain.screening.results import ScreenedPair, ScreenedPlayer, Screening
from kingas_domain.screening.tallies import Tally, weightiest

# The chance of any flag in an honest group is at most about this.
LEVEL = 0.01
# What honest play may average in a deal, in standard deviations of a deal. Without these, enough partijas would flag
# anyone who infers the hidden cards from the play, and any pair whose habits happen to suit each other.
SIGHT_ALLOWED, FAVOURS_ALLOWED = 0.03, 0.05


def screen(partijas: Sequence[Sequence[Tally]]) -> Screening:
    """Each item is the tallies of one partija. Their order makes no difference."""
    about = defaultdict[tuple[str, ...], list[Tally]](list)
    for tallies in partijas:
        for tally in tallies:
            about[tally.players].append(tally)
    scores = {who: excess(tallies) for who, tallies in about.items()}
    pairs, players = [], []
    for who in sorted(about, key=lambda who: (-scores[who], who)):
        # This is the normal distribution's upper tail, with Bonferroni's correction.
        p_value = float(f"{min(1, len(about) * erfc(scores[who] / sqrt(2)) / 2):.3g}")
        flagged, tallies = p_value <= LEVEL, about[who]
        moves = weightiest(move for tally in tallies for move in tally.moves) if flagged else ()
        if len(who) == 1:
            players.append(ScreenedPlayer(who[0], p_value, flagged, len(tallies), moves))
        else:
            pairs.append(ScreenedPair(who, p_value, flagged, len(tallies), moves))
    return Screening(sum(map(bool, partijas)), tuple(pairs), tuple(players))


def excess(tallies: Sequence[Tally]) -> float:
    """By how many standard errors the deals' mean is above what honest play is allowed.

    The spread is taken about zero and not about the mean, so a few deals can never give a large figure.
    """
    deals = [points for tally in tallies for points in tally.deals]
    spread = sqrt(fsum(points * points for points in deals))
    allowed = SIGHT_ALLOWED if len(tallies[0].players) == 1 else FAVOURS_ALLOWED
    return (fsum(deals) / spread if spread else 0) - allowed * sqrt(len(deals))
