"""Reading statements: whole for those who may read all accounts, and as an extract for a member."""

from collections.abc import Collection, Sequence

from msgspec.structs import asdict, replace

from kingas_client.wire.common import Page
from kingas_client.wire.statements import Statement, StatementTransfer
from kingas_domain.books.statements.contents import OrderedTransfer, extract, sign
from kingas_domain.books.statements.stream import StatementState
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.statements.names import kept_names
from kingas_server.statements.treasury import Treasury

MOST_ON_A_PAGE = 24


async def get_statement(treasury: Treasury, caller: Caller, statement: str) -> Statement:
    state, club = await treasury.visible(caller, statement)
    return (await views_of(treasury, [state], policy.money.read_account(caller, club, None)))[0]


async def list_statements(treasury: Treasury, caller: Caller, club: str, paging: Paging) -> Page[Statement]:
    account = policy.money.read_account(caller, (await treasury.clubs.current(club)).state, None)
    first = await treasury.count(club)
    if paging.after is not None:
        first = min(first, paging.number() - 1)
    numbers = range(first, 0, -1)[: min(paging.limit, MOST_ON_A_PAGE)]
    views = await views_of(treasury, await treasury.numbered(club, numbers), account)
    return Page(views, str(numbers[-1]) if numbers and numbers[-1] > 1 else None)


async def views_of(
    treasury: Treasury, states: Sequence[StatementState], account: str | None
) -> list[Statement]:
    paid = await treasury.paid(states)
    kept = await kept_names(treasury.database, [state.contents.id for state in states])
    views = []
    for state in states:
        contents = extract(state.contents, account) if account else state.contents
        names = {who: it for who, it in kept[contents.id].items() if who in contents.name_hashes}
        parties = (party for it in contents.transfers for party in (it.payer, it.to))
        accounts = sorted({*contents.name_hashes, *parties, *(it.account for it in contents.balances)})
        transfers = tuple(transfer_view(state, transfer, paid) for transfer in contents.transfers)
        views.append(
            Statement(
                **asdict(replace(contents, transfers=transfers)),
                receipt=sign(treasury.signer, contents) if account else state.receipt,
                names={who: names[who].name if who in names else None for who in accounts},
                name_salts={who: it.salt for who, it in sorted(names.items())},
                next=state.next,
            )
        )
    return views


def transfer_view(
    state: StatementState, transfer: OrderedTransfer, paid: Collection[str]
) -> StatementTransfer:
    reference = transfer.reference
    return StatementTransfer(
        **asdict(transfer), paid=reference in paid, payment=state.payments.get(reference)
    )
