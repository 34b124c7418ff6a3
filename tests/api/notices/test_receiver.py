"""Posting to a receiver on loopback that answers in all sorts of ways."""

import ssl
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from ipaddress import ip_network

import pytest
import uvloop
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from kingas_server.webhooks import receiver as posting
from tests.support.receiver import LOOPBACK, Receiver

OK = b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok"
NO_ANSWER = (None, "The answer was missing, too long, or not HTTP.", None)


def post(url, times=1, networks=(LOOPBACK,)):
    async def run():
        async with aclosing(posting.Receiver(url, list(map(ip_network, networks)))) as receiver:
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
        (307, (307, "The answer was 307.", None)),
        (500, (500, "The answer was 500.", None)),
        (b"", NO_ANSWER),
        (b"220 Hello\r\n", NO_ANSWER),
        (b"HTTP/1.1 103 Early Hints\r\n\r\n" * 2000 + OK, NO_ANSWER),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_only_2xx_is_success_and_no_redirect_is_followed(answer, failure):
    with Receiver() as receiver:
        receiver.answer = answer
        assert post(f"{receiver.url}?k=1") == [failure]
    assert [it.path for it in receiver.got] == ["/hook?k=1"]


def test_a_connection_is_kept_and_no_proxy_is_taken_from_the_environment(monkeypatch):
    with Receiver() as receiver, Receiver() as proxy:
        for name in ("HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        monkeypatch.setenv("NO_PROXY", "")
        # Together the answers are longer than one may be.
        monkeypatch.setattr(posting, "LARGEST_ANSWER", 100)
        assert post(receiver.url, times=3) == [None] * 3
    assert (len({it.port for it in receiver.got}), proxy.got) == (1, [])


@pytest.mark.parametrize(
    ("header", "wait_s"),
    [("120", 120), ("-5", 0), ("Thu, 01 Jan 2015 00:00:00 GMT", 0), ("soon", None), ("9" * 5000, None)],
    ids=lambda value: repr(value)[:30],
)
def test_retry_after_is_read(header, wait_s):
    with Receiver() as receiver:
        receiver.answer = b"HTTP/1.1 429 So\r\nretry-after: %b\r\n\r\n" % header.encode()
        assert post(receiver.url) == [(429, "The answer was 429.", wait_s)]


def test_retry_after_may_be_a_date():
    with Receiver() as receiver:
        date = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
        receiver.answer = b"HTTP/1.1 503 So\r\nretry-after: %b\r\n\r\n" % date.encode()
        assert 3500 < post(receiver.url)[0].retry_after_s <= 3600


def test_a_receiver_that_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr(posting, "ANSWER_WITHIN_S", 0.05)
    with Receiver() as receiver:
        receiver.answering.clear()
        assert post(receiver.url) == [(None, "No answer came in time.", None)]


def test_a_name_is_judged_by_the_address_that_it_resolves_to():
    with Receiver() as receiver:
        url = receiver.url.replace("127.0.0.1", "localhost")
        assert post(url, networks=()) == [(None, "The host has no public address.", None)]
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
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "receiver.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + private)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)
    refused = [(None, "TLS failed: CERTIFICATE_VERIFY_FAILED.", None)]
    with Receiver(tls) as receiver:
        named = receiver.url.replace("127.0.0.1", "localhost")
        assert post(named) == refused
        monkeypatch.setattr(posting, "_tls", lambda: ssl.create_default_context(cafile=file))
        assert post(receiver.url) == refused
        assert post(named) == [None]
    assert [it.headers["host"] for it in receiver.got] == [f"localhost:{receiver.server_port}"]
