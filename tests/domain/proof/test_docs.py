import doctest
import re
from hashlib import sha256
from pathlib import Path

from click.testing import CliRunner
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

import kingas_domain
from kingas_domain.games.moves import Play
from kingas_domain.proof.signatures import DeviceKey, act_message, move_act, request_message
from kingas_tools.cli.settle import settle

ROOT = Path(__file__).parents[3]


def test_the_python_examples_run_as_printed(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile("docs/clients.md", module_relative=False, encoding="utf-8")
    assert (failed, tried > 10) == (0, True)


def test_every_public_name_is_documented():
    page = (ROOT / "docs/clients.md").read_text(encoding="utf-8")
    assert [name for name in kingas_domain.__all__ if f"`{name}" not in page] == []


def test_the_signatures_are_those_of_the_vectors_and_of_another_library():
    page, private = (ROOT / "docs/formats.md").read_text(encoding="utf-8"), bytes(range(32))
    token, body = sha256(b"kg_example").digest(), b'{"name":"Ona"}'
    for message in (
        act_message("0123456789abcdef" * 2, "ab" * 32, move_act(2, 7, Play("KH"))),
        request_message(token, 1767636000, "PUT", "/v1/players/u1/name", body),
    ):
        signature = Ed25519PrivateKey.from_private_bytes(private).sign(message).hex()
        assert signature == DeviceKey(private).sign(message)
        assert f"{message.decode()}\n{signature}\n" in page


def test_the_rules_show_what_settle_prints():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    arguments, shown = re.search(r"\$ kingas settle (.*?)\n(.*?)```", page, re.DOTALL).groups()
    assert CliRunner().invoke(settle, arguments).output.split() == shown.split()
