"""Posting to a receiver on loopback that answers in all sorts of ways."""

import ssl
from contextlib import closing
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network

import pytest
import uvloop
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from kingas_server.webhooks import receiver as posting
from tests.support.receiver import LOOPBACK, Receiver

OK = b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok"


def post(url, times=1, networks=(LOOPBACK,)):
    async def run():
        with closing(posting.Receiver(url, list(map(ip_network, networks)))) as receiver:
            return [await receiver.post({}, b"{}") for _ in range(times)]

    return uvloop.run(run())


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        (204, None),
        (OK, None),
        (b"HTTP/1.1 103 Early Hints\r\n\r\n" + OK, None),
        (b"HTTP/1.0 200 OK\r\n\r\nuntil the end", None),
        (b"HTTP/1.1 202 OK\r\ntransfer-encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n", None),
        (b"HTTP/1.1 200 OK\r\ncontent-length: 999999\r\n\r\n" + bytes(999_999), None),
        (307, (307, "The answer was 307.")),
        (500, (500, "The answer was 500.")),
        (b"", (None, "The connection closed without an answer.")),
        (b"220 Hello\r\n", (None, "The answer was not HTTP.")),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_only_2xx_is_success_and_no_redirect_is_followed(answer, failure):
    with Receiver() as receiver:
        receiver.answer = answer
        assert post(f"{receiver.url}?k=1", times=2) == [failure] * 2
    assert [it.path for it in receiver.got] == ["/hook?k=1"] * 2
    assert len({it.port for it in receiver.got}) == (1 if isinstance(answer, int) else 2)


def test_a_receiver_that_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr(posting, "ANSWER_WITHIN_S", 0.05)
    with Receiver() as receiver:
        receiver.answering.clear()
        assert post(receiver.url) == [(None, "No answer came in time.")]


def test_a_name_is_judged_by_the_address_that_it_resolves_to():
    with Receiver() as receiver:
        url = receiver.url.replace("127.0.0.1", "localhost")
        assert post(url, networks=()) == [(None, "The host has no public address.")]
        assert receiver.got == []
        assert post(url) == [None]


def test_a_certificate_must_be_trusted_and_name_the_host(tmp_path, monkeypatch):
    key, name, today = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=t"),
        datetime.now(UTC),
    )
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, today - timedelta(1), today + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "receiver.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + private)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)
    refused = [(None, "TLS failed: CERTIFICATE_VERIFY_FAILED.")]
    with Receiver(tls) as receiver:
        assert post(receiver.url) == refused
        monkeypatch.setattr(posting, "_tls", lambda: ssl.create_default_context(cafile=file))
        assert post(receiver.url.replace("127.0.0.1", "localhost")) == refused
        assert post(receiver.url) == [None]
    assert len(receiver.got) == 1
