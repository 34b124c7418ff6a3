import json
import os
import re
import subprocess
from pathlib import Path

from kingas_tools.hosting.settings import SERVERS_VARIABLES
from tests.support.programs import program
from tests.support.server import environment, run_kingas

ROOT = Path(__file__).parents[3]


def test_the_readmes_curl_example_plays_three_moves_and_saves_a_sound_record(start_server, tmp_path):
    [script] = re.findall(r"```bash\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    variables = environment(url=start_server(rate_limit=None).url)
    variables["PATH"] = os.pathsep.join(
        [str(program("curl").parent), str(program("jq").parent), variables["PATH"]]
    )
    result = subprocess.run(
        ["bash", "-e", "-c", script], cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=120
    )
    assert (result.returncode, result.stderr) == (0, "")
    seated, *moves = map(json.loads, result.stdout.splitlines())
    assert seated == {"status": "playing", "you": 3}
    events = json.loads((tmp_path / "record.json").read_text())["events"]
    assert [move["turn"] for move in moves] == [
        e["data"]["turn"] for e in events if e["data"].get("by") == "player"
    ]
    assert len(moves) == 3
    assert run_kingas("verify", tmp_path / "record.json").returncode == 0


def test_every_link_between_the_docs_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [
        (page, page.parent / target if target else page, anchor)
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    ]
    assert len(links) > 10
    assert [
        link for link in links if not link[1].exists() or (link[2] and link[2] not in anchors(link[1]))
    ] == []


def test_the_operations_guide_has_every_setting():
    source = "".join(
        (ROOT / "services" / package / "settings.py").read_text()
        for package in ("kingas_server/core", "kingas_tools/hosting")
    )
    read = {f"KINGAS_{name}" for name in re.findall(r'(?:get|choice|number|networks)\("([A-Z_]+)"', source)}
    for other in ("kingas_local/data_dir.py", "kingas_store/memory.py"):
        read |= set(re.findall(r'"(KINGAS_\w+)"', (ROOT / "services" / other).read_text()))
    guide = (ROOT / "docs/operations.md").read_text()
    assert read == SERVERS_VARIABLES == set(re.findall(r"^\| `(KINGAS_\w+)` \|", guide, re.MULTILINE))
