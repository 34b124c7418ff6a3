"""What a server has vouched for, and the check that it still does."""

import json
import subprocess
from hashlib import sha256

from kingas_domain import read_receipt, read_record, verify
from tests.api.money.books import audit, entries
from tests.support.programs import program

# Later releases may add members to a view, so a replay is pinned by these alone.
_SEEN = ("turn", "to_move", "legal_moves", "scores", "totals")


def _replay_digest(frames):
    kept = [
        (
            [frame["view"][member] for member in _SEEN],
            frame["view"]["deal"] and frame["view"]["deal"]["hands"],
            frame["move"] and [frame["move"][member] for member in ("seat", "move", "by", "at")],
            [event["hash"] for event in frame["events"]],
        )
        for frame in frames
    ]
    return sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest()


def _contents(server, partijas):
    amounts = server.admin.items("/v1/ledger/balances")
    return {
        "replays": {p: _replay_digest(server.admin.items(f"/v1/partijas/{p}/replay")) for p in partijas},
        "hashes": [entry["hash"] for entry in entries(server)],
        "balances": [[item["account"], item["currency"], item["amount"]] for item in amounts],
    }


def vouched_for(server, partijas):
    server.caught_up()
    return _contents(server, partijas) | {
        "receipts": [server.admin.get(f"/v1/partijas/{partija}/receipt") for partija in partijas],
        "checkpoint": server.admin.get("/v1/ledger/checkpoint"),
    }


def assert_still_holds(server, vouched, folder):
    server.caught_up()
    for name, value in _contents(server, vouched["replays"]).items():
        assert value == vouched[name], name
    keys = [item["key"] for item in server.admin.items("/v1/signing-keys")]
    assert vouched["checkpoint"]["key"] in keys
    for receipt in vouched["receipts"]:
        record = read_record(server.admin.send("GET", f"/v1/partijas/{receipt['stream']}/record").content)
        assert verify(record, keys=keys, receipts=[read_receipt(json.dumps(receipt))]).failure is None
    (folder / "checkpoint.json").write_text(json.dumps(vouched["checkpoint"]))
    assert audit(server, "--since", folder / "checkpoint.json")["faults"] == []


def dump(database_url):
    return subprocess.check_output([program("pg_dump"), "--no-owner", "--no-privileges", database_url])


def restore(database_url, script):
    command = [program("psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--quiet", database_url]
    subprocess.run(command, input=script, stdout=subprocess.DEVNULL, check=True)
