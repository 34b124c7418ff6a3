"""What the server signs: receipts and record files."""

from msgspec import Struct
from msgspec.json import encode

from kingas_domain.proof.chain import AnyEnvelope
from kingas_domain.proof.receipt import Receipt
from kingas_server.accounts.callers import ANYONE
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.paging import Page, PageQuery
from kingas_server.http.replies import NO_STORE, Reply, attachment
from kingas_server.tables.records import Record, receipt_for, record_of


class SigningKey(Struct):
    """An Ed25519 public key in hex."""

    key: str


@endpoint("GET", "/v1/partijas/{id}/receipt", ANYONE)
async def get_receipt(call: Call, id: str) -> Receipt:
    """A signed receipt for the newest event. Keep it: no rewritten history can match it."""
    return receipt_for(call.node, await call.table(id))


@endpoint("GET", "/v1/partijas/{id}/record", ANYONE, produces={"application/json": Record[AnyEnvelope]})
async def get_record(call: Call, id: str) -> Reply:
    """One file that is enough to check the partija with no server."""
    table = await call.table(id)
    record = await record_of(call.node, table, call.caller)
    return Reply(encode(record), headers=[NO_STORE, attachment(f"kingas-{table.state.id}.json")])


@endpoint("GET", "/v1/signing-keys", ANYONE)
async def list_signing_keys(call: Call, query: PageQuery) -> Page[SigningKey]:
    """Every public key that has signed here, oldest first."""
    rows = await call.node.database.read("SELECT key FROM signing_keys ORDER BY first_used, key")
    # A restored backup may be older than this node's key.
    keys = list(enumerate(dict.fromkeys([*(key for (key,) in rows), call.node.signer.key]), start=1))
    page, cursor = query.split(keys[query.number() :], lambda numbered: numbered[0])
    return Page([SigningKey(key) for _, key in page], cursor)
