import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.api.front.compatibility import operations
from tests.api.front.guide import CLIENT, GUIDE, ROOT
from tests.support.api import refusal
from tests.support.programs import program
from tests.support.server import environment
from tests.support.waiting import eventually

# The verifier meets these in a forged record. No request can bring them about.
ONLY_IN_FORGERIES = {
    "bad_pack",
    "bad_payment",
    "no_clock",
    "no_stake",
    "no_such_dispute",
    "no_such_remark",
    "not_a_person",
    "not_an_admin",
    "not_due",
    "not_the_clocks_move",
    "wrong_mover",
}
# These are given for one row of an answer that succeeds.
ONLY_IN_ROWS = {"preview_outdated"}
# For each class of refusal: its status, which of its arguments is the code, and the code without one.
REFUSALS = {
    "Malformed": (400, 1, "malformed"),
    "Unauthenticated": (401, 1, "unauthenticated"),
    "WrongCredentials": (401, 1, "wrong_credentials"),
    "Forbidden": (403, 1, "forbidden"),
    "NotFound": (404, 1, "not_found"),
    "WrongMoment": (409, 0, None),
    "TooLarge": (413, 1, "too_large"),
    "AgainstTheRules": (422, 0, None),
    "TooHeavy": (422, 1, "too_heavy"),
    "Throttled": (429, 0, None),
    "Unavailable": (503, 1, "unavailable"),
}


def raised_in_the_source():
    for path in [*ROOT.glob("domain/**/*.py"), *ROOT.glob("services/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.Call(
                    ast.Name("problem_response") | ast.Attribute(attr="_refuse"),
                    [ast.Constant(status), ast.Constant(code), *_],
                ):
                    yield status, code
                case ast.Call(ast.Name(kind), arguments) if kind in REFUSALS:
                    status, place, default = REFUSALS[kind]
                    given = arguments[place] if place < len(arguments) else None
                    if code := given.value if isinstance(given, ast.Constant) else default:
                        yield status, code


@pytest.fixture(scope="module")
def listed(document):
    # A code that no route gives has no status, and must not go unnoticed.
    codes = document["x-error-codes"]
    return {(status, code) for code, about in codes.items() for status in about["statuses"] or [None]}


def test_the_reference_explains_every_error_code_that_the_source_raises_and_no_other(listed):
    """A new code gets its meaning in http/openapi/codes.py."""
    assert {
        (status, code)
        for status, code in raised_in_the_source()
        if code not in ONLY_IN_FORGERIES | ONLY_IN_ROWS
    } == listed


def test_the_operations_have_the_same_codes(server, document, listed):
    described = {
        (int(status), code)
        for _, operation in operations(document)
        for status, response in operation["responses"].items()
        for code in response.get("x-codes", ())
    }
    # A method that a route does not take is no operation.
    assert described | {refusal(server.admin.send("PUT", "/v1/me"))} == listed


def test_every_route_that_the_guide_names_exists(document):
    named = set(re.findall(r"`((?:GET|POST|PUT|DELETE) /v1/[^` ?]+)", GUIDE))
    assert len(named) > 15
    assert named <= dict(operations(document)).keys()


@pytest.mark.slow
def test_the_guides_commands_give_a_frontend_its_player(server):
    [script] = re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL)
    variables = environment(**server.settings, url=server.url)
    variables["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), str(program("curl").parent)])
    result = subprocess.run(["/bin/sh", "-euc", script], env=variables, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert json.loads(result.stdout)["name"] == "Ona"


@pytest.mark.slow
def test_the_guides_client_plays_a_whole_partija_through_a_crash_and_the_default_rate_limit(
    start_server, tmp_path
):
    server = start_server(rate_limit=None)
    (tmp_path / "client.mjs").write_text(CLIENT)
    client = subprocess.Popen(
        [program("node"), tmp_path / "client.mjs", server.url], stdout=subprocess.PIPE, text=True
    )
    try:
        eventually(lambda: server.sql("SELECT 1 FROM streams WHERE seq > 40"), within_s=60)
        server.kill()
        assert client.poll() is None
        server.start()
        partija, results = client.communicate(timeout=180)[0].split(" ", 1)
    finally:
        client.kill()
    assert client.returncode == 0
    assert ast.literal_eval(results) == server.admin.get(f"/v1/partijas/{partija}")["settlement"]["results"]
