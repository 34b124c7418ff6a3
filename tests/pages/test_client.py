"""The JavaScript client as others get it: as a package in Node, and from the server at another origin."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import Error

from tests.api.front.guide import ROOT
from tests.pages.generate import PACKAGE
from tests.support.api import Caller, Partija
from tests.support.programs import program

pytestmark = pytest.mark.slow

[EXAMPLE] = re.findall(r"```js\n(.*?)```", (ROOT / "docs/clients.md").read_text(), re.DOTALL)
# Plays the example, and counts the moves that went over HTTP.
RUN = """async (play, url) => {
    const real = fetch;
    let posted = 0;
    globalThis.fetch = (address, init) => ((posted += address.endsWith("/moves")), real(address, init));
    return { ...(await play(url)), posted };
}"""
FRONTEND = """
import { createClient } from "kingas-client";
const [url, token, ...seats] = process.argv.slice(2);
const live = createClient({ url, token }).live();
const stranger = live.follow(seats[0].split(":")[0], {}, { player: "nobody" }).catch(problem => problem.code);
await Promise.all(seats.map(seat => {
    const [partija, player] = seat.split(":");
    const done = new AbortController();
    const view = view => {
        if (view.turn >= 6) done.abort();
        else if (view.legal_moves.length) live.move(view, view.legal_moves[0], { player });
    };
    return live.follow(partija, { view }, { player, signal: done.signal });
}));
console.log(await stranger);
live.close();
"""
NAMED = """
import { createClient } from "kingas-client";
const [url, token] = process.argv.slice(2);
const ona = createClient({ url, token });
const found = (name) => ona.createClub({ name, time_zone: "UTC", currency: "EUR" }, { idempotencyKey: name });
const [first, again] = [await found("A"), await found("A"), await found("B")];
while ((await ona.allClubs()).length < 2);
console.log(JSON.stringify({
    once: first.id === again.id,
    names: (await ona.allClubs({ limit: 1 })).map((club) => club.name).sort(),
    page: (await ona.listClubs({ limit: 1 })).items.length,
    raw: (await (await ona.raw.getClub(first.id)).json()).name,
    escaped: await ona.getClub(`${first.id}?`).catch((problem) => problem.code),
    missing: await ona.getClub("").catch((error) => error.message),
}));
"""
TYPED = """
import * as declared from "kingas-client";
import * as written from "./source/index.js";

export const same: typeof declared = written;
const live = declared.createClient({ url: "" }).live();
live.follow("", { view: (view) => live.move(view, view.legal_moves[0]) });
// @ts-expect-error
live.follow("", { view: (view) => view.no_such_member });

const client = declared.createClient({ url: "" });
export const sheet: declared.SheetView = await client.confirmSheet("", { version: 1 }, { idempotencyKey: "" });
export const owed: number[] = (await client.allBalances({ club: "" })).map(({ amount }) => amount);
// @ts-expect-error
client.recordPayment({ amount: "5" });
"""


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def node(folder, script, *arguments, socket=True):
    (folder / "main.js").write_text(script if socket else f"delete globalThis.WebSocket;\n{script}")
    return run(folder, program("node"), "--experimental-websocket", "main.js", *arguments)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    archive = run(folder, program("npm"), "pack", "--offline", "--silent", PACKAGE).strip()
    run(folder, program("npm"), "install", "--offline", "--no-audit", archive)
    (folder / "example.js").write_text(EXAMPLE)
    return folder


def results_of(server, played):
    return server.admin.get(f"/v1/partijas/{played['id']}")["settlement"]["results"]


@pytest.mark.parametrize("socket", [True, False], ids=["socket", "stream"])
def test_the_example_plays_a_partija_in_node(server, project, socket):
    script = f'import {{ play }} from "./example.js"; console.log(JSON.stringify(await ({RUN})(play, "{server.url}")))'
    played = json.loads(node(project, script, socket=socket))
    assert (played["results"], played["posted"] == 0) == (results_of(server, played), socket)


def test_named_methods_send_their_values_bodies_queries_and_keys(server, project):
    assert json.loads(node(project, NAMED, server.url, server.player("Ona").token)) == {
        "once": True,
        "names": ["A", "B"],
        "page": 1,
        "raw": "A",
        "escaped": "not_found",
        "missing": "getClub's id is missing",
    }


def test_a_frontend_plays_for_its_players_at_two_tables(server, project):
    frontend = server.staff("frontend", "node")
    made = [frontend.post("/v1/players", {"name": name}) for name in "ABCD"]
    tables = [Partija(server, [Caller(server, it["token"], it["id"]) for it in made]) for _ in range(2)]
    seats = [f"{table.id}:{it['id']}" for table in tables for it in made]
    assert node(project, FRONTEND, server.url, frontend.token, *seats) == "forbidden\n"
    assert [table.view()["turn"] for table in tables] == [6, 6]


def test_the_packages_types_are_found_and_are_those_of_its_code(project, tools):
    (project / "source").symlink_to(PACKAGE)
    (project / "typed.ts").write_text(TYPED)
    options = ["--strict", "--noEmit", "--allowJs", "--module", "nodenext", "--target", "es2023"]
    run(project, tools / ".bin/tsc", *options, "typed.ts")


def test_only_an_allowed_origin_imports_it_from_the_server_and_plays(
    browser, start_server, server, second_server
):
    api = start_server(beside=server, cors_origins=server.url)
    module = EXAMPLE.replace("kingas-client", f"{api.url}/static/js/client/index.js")
    play = f"""async ([module, url]) => {{
        const {{ play }} = await import(URL.createObjectURL(new Blob([module], {{ type: "text/javascript" }})));
        return ({RUN})(play, url);
    }}"""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{second_server.url}/health/live")
        with pytest.raises(Error, match="Failed to fetch"):
            page.evaluate(play, [module, api.url])
        page.goto(f"{server.url}/health/live")
        played = page.evaluate(play, [module, api.url])
    assert (played["results"], played["posted"]) == (results_of(server, played), 0)
