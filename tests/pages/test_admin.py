"""The admin's page."""

import pytest

from tests.support.server import Server

pytestmark = pytest.mark.slow


def test_an_admin_gives_the_key_and_reads_what_is_wrong_and_what_to_do(visit, tmp_path):
    with Server(None, None, data_dir=tmp_path) as server:
        admin = visit("/#/admin", at=server, width=360, locale="lt-LT")
        admin.give_key(server.admin)
        admin.sees("Atsarginės kopijos nedaromos.")
        admin.sees("Nustatykite KINGAS_BACKUP_TO")
        assert admin.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
