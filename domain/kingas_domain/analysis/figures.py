"""Both figures for every option of one choice."""

from kingas_domain.analysis.choices import Choice
from kingas_domain.analysis.core.playouts import mean_scores
from kingas_domain.analysis.core.position import LAST_OUT, MOVES, NUMBER
from kingas_domain.analysis.core.search.solver import Solver
from kingas_domain.analysis.results import AnalysedMove, MoveOption

SAMPLES = 1000
PLACES = 3


def figures_of(choice: Choice, solver: Solver) -> AnalysedMove:
    turn, position, codes = choice
    means = mean_scores(position, codes, SAMPLES)
    expected, errors = means.scores[:, turn.seat].tolist(), means.errors.tolist()
    options = tuple(
        # Adding zero turns -0.0 into 0.0.
        MoveOption(MOVES[code], sure, round(mean, PLACES) + 0.0, round(error, PLACES))
        for code, sure, mean, error in zip(codes, solver.sure(position, codes), expected, errors, strict=True)
    )
    made = -LAST_OUT if choice.made is None else options[choice.made].expected
    cost = round(max(option.expected for option in options) - made, PLACES)
    return AnalysedMove(int(position[NUMBER]), turn.turn, turn.seat, turn.move, turn.by, cost, options)
