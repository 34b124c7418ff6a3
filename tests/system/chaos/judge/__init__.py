"""The judge. It imports nothing of Kingas: it reads rows, bytes and logs, and works the rest out itself."""

from tests.system.chaos.judge.commands import check_answers, check_commands
from tests.system.chaos.judge.consent import check_consent
from tests.system.chaos.judge.history import History, check_log
from tests.system.chaos.judge.leaving import check_leaving
from tests.system.chaos.judge.notices import check_notices, check_pushes
from tests.system.chaos.judge.projections import check_projections
from tests.system.chaos.judge.restores import check_restores
from tests.system.chaos.judge.secrecy import check_secrecy
from tests.system.chaos.judge.signatures import check_signatures
from tests.system.chaos.judge.statements import check_statements
from tests.system.chaos.judge.subscribers import check_subscribers
from tests.system.chaos.judge.trees import check_trees

# A node gives up on a silent connection after 10 s, and another takes the relay over within 5 s.
CATCH_UP_S = 15


def check_recovery(history, evidence):
    yield from evidence.stalls


def check_catching_up(history, evidence):
    for reader, after, seconds in evidence.catch_ups:
        if seconds > CATCH_UP_S:
            yield f"{reader} took {seconds:.1f} s to catch up after {after}"


def check_audit(history, evidence):
    for status, output in evidence.audits:
        if status != 0:
            yield f"kingas audit ended with status {status}: {output[-1000:]}"


CHECKS = {
    "log": check_log,
    "commands": check_commands,
    "answers": check_answers,
    "leaving": check_leaving,
    "subscribers": check_subscribers,
    "projections": check_projections,
    "statements": check_statements,
    "consent": check_consent,
    "signatures": check_signatures,
    "trees": check_trees,
    "restores": check_restores,
    "notices": check_notices,
    "pushes": check_pushes,
    "secrecy": check_secrecy,
    "recovery": check_recovery,
    "catching up": check_catching_up,
    "audit": check_audit,
}


def judge(evidence, checks=CHECKS):
    """The findings of each check. A sound run has none."""
    history = History(evidence.log)
    return {name: list(CHECKS[name](history, evidence)) for name in checks}
