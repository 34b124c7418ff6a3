"""Each book's Merkle tree."""

from typing import Annotated

from litestar import Response, get
from litestar.params import QueryParameter

from kingas_client.wire.books import TreeProof
from kingas_domain.club.state import Club
from kingas_server import policy
from kingas_server.books.trees import Trees
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected

_MOST = 2**53 - 1
Size = Annotated[int, QueryParameter(ge=0, le=_MOST, description="The size of a head that you hold.")]


@get("/v1/ledger/tree", guards=[Allow(policy.server.signed_in)], media_type="text/plain")
async def get_tree_head(
    trees: Injected[Trees],
    book: Injected[Club | None],
    size: Annotated[int | None, QueryParameter(ge=0, le=_MOST, description="An earlier head's.")] = None,
) -> Response[str]:
    """The head of the book's RFC 9162 tree, as a C2SP tlog-checkpoint that the server's key has signed."""
    return Response(await trees.head(book, size), media_type="text/plain")


@get("/v1/ledger/tree/inclusion", guards=[Allow(policy.server.signed_in)])
async def get_inclusion_proof(
    trees: Injected[Trees],
    book: Injected[Club | None],
    number: Annotated[int, QueryParameter(ge=1, le=_MOST, description="An entry's. Entry 1 is leaf 0.")],
    size: Size,
) -> TreeProof:
    """Shows that an entry is in the tree."""
    return await trees.inclusion(book, number, size)


@get("/v1/ledger/tree/consistency", guards=[Allow(policy.server.signed_in)])
async def get_consistency_proof(
    trees: Injected[Trees],
    book: Injected[Club | None],
    earlier: Annotated[
        int, QueryParameter(name="from", ge=0, le=_MOST, description="An earlier head's size.")
    ],
    size: Size,
) -> TreeProof:
    """Shows that the tree begins with an earlier one."""
    return await trees.consistency(book, earlier, size)


HANDLERS = [get_tree_head, get_inclusion_proof, get_consistency_proof]
