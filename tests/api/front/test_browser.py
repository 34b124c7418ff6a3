"""What only a browser can tell: CORS, EventSource and /docs."""

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.api.front.compatibility import operations
from tests.api.front.guide import BROWSER_FOLLOWER
from tests.support.api import Partija
from tests.support.programs import program

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def page():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page()


def test_the_docs_show_every_operation_and_schema_and_ask_no_other_host(server, document, page):
    asked, complaints = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.set_viewport_size({"width": 360, "height": 800})
    assert "default-src 'none'" in page.goto(f"{server.url}/docs").headers["content-security-policy"]
    ids = page.eval_on_selector_all("[id]", "all => all.map(each => each.id)")
    targets = page.eval_on_selector_all("a[href^='#']", "all => all.map(each => each.hash.slice(1))")
    described = {operation["operationId"] for _, operation in operations(document)}
    assert described | document["components"]["schemas"].keys() | set(targets) <= set(ids)
    assert len(ids) == len(set(ids))
    assert "must_follow_suit" in page.inner_text("#make_move")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert f"{server.url}/docs/style.css" in asked
    assert [url for url in asked if not url.startswith(server.url)] == complaints == []


def test_a_page_on_an_allowed_origin_calls_the_api_and_follows_a_table_through_a_restart(
    start_server, server, second_server, page
):
    api = start_server(beside=server, cors_origins=f"https://club.example, {server.url}/")
    partija = Partija(server)
    follow = f"args => ({BROWSER_FOLLOWER})(...args, view => {{ window.view = view }}).then(() => null)"
    arguments = [api.url, partija.id, partija.players[1].token]

    page.goto(f"{second_server.url}/health/live")
    with pytest.raises(Error, match="Failed to fetch"):
        page.evaluate(follow, arguments)

    page.goto(f"{server.url}/health/live")
    page.evaluate(follow, arguments)
    page.wait_for_function("window.view?.you === 1")
    api.stop()
    partija.play(until=lambda view: view["turn"] == 3)
    api.start()
    page.wait_for_function("window.view.turn === 3")
    assert page.evaluate("window.view") == partija.view(1)

    refused = """async url => {
        const headers = { "Content-Type": "application/json", "Idempotency-Key": "k", Authorization: "Bearer x" };
        const response = await fetch(url, { method: "DELETE", headers });
        return [(await response.json()).code, response.headers.has("X-Request-Id")];
    }"""
    assert page.evaluate(refused, api.url + partija.path) == ["unauthenticated", True]


def test_no_origin_is_allowed_by_default_and_a_star_allows_all(start_server, server):
    origin = {"Origin": "https://club.example"}
    assert "access-control-allow-origin" not in server.http.get("/openapi.json", headers=origin).headers
    answer = start_server(beside=server, cors_origins="*").http.get("/openapi.json", headers=origin)
    assert answer.headers["access-control-allow-origin"] == "*"
