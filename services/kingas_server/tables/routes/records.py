"""Receipts, record files and the keys that sign them."""

from typing import Any

from litestar import Request, Response, get
from litestar.params import FromPath

from kingas_client.wire.common import Page
from kingas_client.wire.history import PartijaRecord, SigningKey
from kingas_domain.receipt import Receipt
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.conditional import unless_known
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.routing.responses import attachment
from kingas_server.tables.records import Records


@get("/v1/partijas/{id:str}/receipt", guards=[Allow(policy.tables.read_partija)])
async def get_receipt(records: Injected[Records], caller: Injected[Caller], id: FromPath[str]) -> Receipt:
    """A signed receipt for the newest event. Keep it: no rewritten history can match it."""
    return await records.get_receipt(caller, id)


@get("/v1/partijas/{id:str}/record", guards=[Allow(policy.tables.read_partija)], tagged=True)
async def get_record(
    records: Injected[Records], caller: Injected[Caller], id: FromPath[str], request: Request[Any, Any, Any]
) -> Response[PartijaRecord]:
    """One file that is enough to check the partija with no server."""
    record = await records.get_record(caller, id)
    # The id is that of a partija by now, and so is ours.
    return await unless_known(request, record, attachment(f"kingas-{id}.json"))


@get("/v1/signing-keys", guards=[Allow(policy.server.anyone)])
async def list_signing_keys(records: Injected[Records], paging: Injected[Paging]) -> Page[SigningKey]:
    """Every public key that has signed here, oldest first."""
    return await records.list_signing_keys(paging)


HANDLERS = [get_receipt, get_record, list_signing_keys]
