"""The rule for public addresses, as pure functions. Nothing here makes a connection or a look-up."""

from ipaddress import ip_address, ip_network

import pytest

from kingas_domain.errors import Refusal, UserError
from kingas_server.core.settings import read_settings
from kingas_server.webhooks.addresses import Target, check_url, may_call, target_of

PUBLIC = "1.2.3.4 172.32.0.1 100.128.0.1 2a00:1::1 ::ffff:1.2.3.4 64:ff9b::1.2.3.4"
NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.9.9.9 169.254.0.1 172.16.0.1 192.0.0.9 192.0.2.1 192.88.99.1
    192.168.1.1 198.18.0.1 224.0.0.1 233.1.1.1 240.0.0.1 255.255.255.255
    :: ::1 ::10.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1
    2001::1 2001:db8::1 2002:a00:1::1 3fff::1 fc00::1 fd00::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 ff0e::1
"""


def test_only_public_addresses_may_be_called():
    allowed = [text for text in (PUBLIC + NOT_PUBLIC).split() if may_call(ip_address(text), ())]
    assert allowed == PUBLIC.split()


def test_a_listed_network_is_allowed_in_any_spelling_and_nothing_beside_it():
    networks = read_settings({"KINGAS_WEBHOOK_NETWORKS": "10.1.0.0/16, fd00::/8"}).webhook_networks
    tried = "10.1.2.3 ::ffff:10.1.2.3 fd00::1 1.2.3.4 10.2.0.1 fc00::1 127.0.0.1".split()  # noqa: SIM905
    assert [text for text in tried if may_call(ip_address(text), networks)] == tried[:4]
    with pytest.raises(UserError, match="KINGAS_WEBHOOK_NETWORKS takes"):
        read_settings({"KINGAS_WEBHOOK_NETWORKS": "office"})


@pytest.mark.parametrize(
    ("url", "code"),
    [
        *((f"http://{host}/", "address_not_public") for host in ("10.0.0.1", "[::1]:80", "LocalHost")),
        *(
            (f"http://{host}/", "malformed")
            for host in ("2130706433", "0x7f.1", "127.1", "a..example", "[x]")
        ),
        *(
            (f"http://bot.example{rest}", "malformed")
            for rest in (":0", ":70000", ":x", "/a b", "/\r\nx:y", "/ž")
        ),
        *(
            (url, "malformed")
            for url in ("bot.example", "ftp://bot.example", "http://", "http://a:b@bot.example")
        ),
    ],
)
def test_a_url_that_could_never_be_called_is_refused(url, code):
    with pytest.raises(Refusal) as refused:
        check_url(url, ())
    assert refused.value.code == code


def test_a_good_url_is_taken_apart():
    check_url("https://bot.example", ())
    check_url("http://localhost:9000", [ip_network("127.0.0.0/8")])
    assert target_of("HTTPS://Bot.example?a=1#b") == Target(True, "bot.example", 443, "Bot.example", "/?a=1")
    assert target_of("http://[2a00:1::1]:81/x") == Target(False, "2a00:1::1", 81, "[2a00:1::1]:81", "/x")
