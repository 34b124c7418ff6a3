"""Analysing a record, or one scored deal. The core is imported on first use, since it takes a second to load."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from kingas_domain.analysis.results import Analysis
from kingas_domain.analysis.transcript import Transcript, transcripts
from kingas_domain.partija.evolve import fold
from kingas_domain.proof.verifier.check_chain import check_chain
from kingas_domain.proof.verifier.check_shuffle import check_shuffle
from kingas_domain.proof.verifier.frames import NotSound
from kingas_domain.proof.verifier.record import Record
from kingas_domain.proof.verifier.verify import verify
from kingas_domain.terms import DEALS


class NotScored(ValueError):
    """The deal that was asked for has not been scored in this record."""


def analyse(
    record: Record,
    *,
    deal: int | None = None,
    threads: int = 1,
    progress: Callable[[int, int], object] | None = None,
) -> Analysis:
    """Both figures for every choice of the scored deals, or of one. Raises `NotSound` and `NotScored`.

    `progress` is told how many deals are done, and of how many.
    """
    if deal is not None and deal not in range(1, DEALS + 1):
        raise ValueError(f"A deal is 1 to {DEALS}, not {deal!r}.")
    scored = scored_deals(record)
    if deal is not None and deal > len(scored):
        raise NotScored(f"Deal {deal} has not been scored: the record has {len(scored)} of {DEALS} deals.")
    wanted = [each for each in scored if deal in (None, each.number)]
    report = progress or (lambda done, total: None)
    report(0, len(wanted))
    if wanted:
        # It loads here, where Ctrl-C can interrupt the compiler.
        load_core()
    pool, analyses = ThreadPoolExecutor(threads), []
    try:
        for analysis in pool.map(analyse_deal, wanted):
            analyses.append(analysis)
            report(len(analyses), len(wanted))
    finally:
        pool.shutdown(cancel_futures=True)
    return Analysis(tuple(move for analysis in analyses for move in analysis.moves))


def scored_deals(record: Record) -> list[Transcript]:
    """Raises `NotSound`."""
    if failure := verify(record).failure:
        raise NotSound(failure)
    log, secrets = check_chain(record.events)
    return transcripts(log, fold(log[:1], check_shuffle(log, secrets)).terms.rules)


def load_core() -> None:
    """It is compiled, unless its machine code is in the cache."""
    import kingas_domain.analysis.figures  # noqa: F401


def analyse_deal(deal: Transcript) -> Analysis:
    from kingas_domain.analysis.choices import choices
    from kingas_domain.analysis.core.search.solver import Solver
    from kingas_domain.analysis.figures import figures_of

    solver = Solver()
    return Analysis(tuple(figures_of(choice, solver) for choice in choices(deal)))
