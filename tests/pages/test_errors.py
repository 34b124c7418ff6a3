"""Errors reach the visitor in their own language."""

import re

from playwright.sync_api import expect

from tests.pages.test_sources import STATIC

EXPLAIN = """async problems => {
    const [{ Problem }, { explain }] = await Promise.all(
        ["api", "errors"].map(name => import(`/static/js/core/${name}.js`)));
    const errors = problems.map(({ status, code, detail }) => new Problem(status, code, detail));
    return [...errors, new TypeError("x is undefined")].map(error => explain(error));
}"""


def test_every_error_code_of_the_api_has_its_words(server):
    """A new code gets its two texts in words/errors.js."""
    codes = {
        code
        for operations in server.anonymous.get("/openapi.json")["paths"].values()
        for operation in operations.values()
        for response in operation["responses"].values()
        for code in response.get("x-codes", ())
    }
    words = "".join(path.read_text() for path in (STATIC / "js/words").glob("*.js"))
    assert "must_trump" in codes
    assert codes - set(re.findall(r'"error\.(\w+)": \[', words)) == set()


def test_a_malformed_request_names_its_field_and_the_cause_in_the_visitors_language(visit, server):
    ona, payment = server.player(), {"from": "house", "to": "house", "amount": 1, "currency": "EUR"}
    club = {"name": "Kingas", "time_zone": "Europe/Kaunas", "currency": "EUR"}

    def table(**terms):
        return ona.send("POST", "/v1/partijas", terms)

    def sign_up(**body):
        return server.anonymous.send("POST", "/v1/players", body)

    answers = {
        sign_up(): "„Vardas“: negali būti tuščia.",
        sign_up(name="ž" * 61): "„Vardas“: per ilga, didžiausias ženklų skaičius yra 60.",
        sign_up(name="O\tna"): "„Vardas“: yra neleistinų ženklų.",
        table(clock={"move_s": 0}): "„Sekundės ėjimui“: turi būti ne mažiau kaip 1.",
        table(clock={"reserve_s": 10**6}): "„Atsargos sekundės“: turi būti ne daugiau kaip 86400.",
        table(clock={"move_s": 1.5}): "„Sekundės ėjimui“: turi būti sveikasis skaičius.",
        table(stake={"currency": "EUR"}): "„Taško vertė“: negali būti tuščia.",
        table(
            stake={"per_point": 1, "currency": "LTL"}
        ): "„Valiuta“: turi būti valiutos kodas, pavyzdžiui, EUR.",
        ona.send("GET", "/v1/partijas", status="lost"): "„Būsena“: tokio pasirinkimo nėra.",
        ona.send("GET", "/v1/ledger/entries", since="May"): "„Nuo“: turi būti data, pavyzdžiui, 2026-01-05.",
        server.admin.send("POST", "/v1/payments", payment): "„Mokėtojas“: negali sutapti su gavėju.",
        ona.send("POST", "/v1/clubs", club): "„Laiko juosta“: tokios serveris nežino.",
        ona.send("POST", "/v1/partijas", b"[]"): "Serveris nesuprato, kas išsiųsta.",
    }
    others = [
        {"status": 502, "code": "", "detail": "HTTP 502"},
        {"status": 409, "code": "new", "detail": "No."},
    ]
    guest = visit(locale="lt-LT", tolerating="status of 400")
    assert guest.page.evaluate(EXPLAIN, [answer.json() for answer in answers] + others) == [
        *answers.values(),
        "Serveris neatsako. Patikrinkite ryšį ir bandykite dar kartą.",
        "Serveris to neleido (new).",
        "Naršyklei to padaryti nepavyko. Įkelkite puslapį iš naujo ir bandykite dar kartą.",
    ]

    guest.page.get_by_label("Jūsų vardas").fill("  ")
    guest.page.keyboard.press("Enter")
    expect(guest.page.locator(".fault")).to_have_text("„Jūsų vardas“: negali būti tuščia.")
