"""What only a browser can tell: CORS, EventSource and /docs."""

import pytest
from playwright.sync_api import Error, expect, sync_playwright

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


def test_the_docs_show_every_operation_and_error_code_and_ask_no_other_host(server, document, page):
    asked, complaints = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    assert "default-src 'none'" in page.goto(f"{server.url}/docs#errors").headers["content-security-policy"]
    errors = page.locator("#operations-tag-errors")
    expect(errors).to_be_in_viewport(timeout=30_000)
    assert set(errors.locator("td:first-child").all_inner_texts()) == document["x-error-codes"].keys()
    shown = page.locator(".opblock-summary-operation-id").all_inner_texts()
    assert sorted(shown) == sorted(operation["operationId"] for _, operation in operations(document))

    operation = page.locator("#operations-operations-get_liveness")
    operation.locator(".opblock-summary-control").click()
    expect(operation).to_contain_text("For: admin, anonymous", timeout=30_000)
    for button in ("Try it out", "Execute"):
        operation.get_by_role("button", name=button).click()
    expect(operation.locator(".live-responses-table .response")).to_contain_text("200", timeout=30_000)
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
