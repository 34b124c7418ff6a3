import re
import subprocess
from pathlib import Path

import kingas_pages
from tests.api.front.snapshot import current
from tests.pages.generate import PACKAGE, files

STATIC = Path(kingas_pages.__file__).parent / "static"
MODULES = [*STATIC.rglob("*.js"), *PACKAGE.glob("*.js")]


def passes(tools, tool, *arguments):
    done = subprocess.run(
        [tools / ".bin" / tool, *arguments], cwd=tools.parent, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_clients_types_and_routes_are_those_of_the_api():
    stale = [file.name for file, text in files(current()).items() if file.read_text() != text]
    assert stale == [], "Run python -m tests.pages.generate"


def test_the_pages_call_the_api_by_its_named_methods():
    by_path = re.compile(r"""\.(get|post|put|remove|all|send)\(\s*([`"]/|withQuery)""")
    assert [path.name for path in STATIC.rglob("*.js") if by_path.search(path.read_text())] == []


def test_every_module_type_checks(tools):
    projects = ("tsconfig.json", "tsconfig.worker.json")
    checked = "".join(passes(tools, "tsc", "--project", it, "--listFiles") for it in projects).splitlines()
    assert {path.resolve() for path in MODULES} <= {Path(line).resolve() for line in checked}


def test_the_linter_and_the_formatter_find_nothing(tools):
    report = passes(
        tools, "biome", "check", "--error-on-warnings", "--colors=off", "--config-path=.", STATIC, PACKAGE
    )
    assert int(re.search(r"Checked (\d+) files", report)[1]) >= len(MODULES)


def test_no_module_turns_text_into_markup():
    sinks = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|DOMParser|document\.write|srcdoc")
    assert [path.name for path in MODULES if sinks.search(path.read_text())] == []


def test_both_languages_have_every_phrase_with_the_same_placeholders(visit):
    words = visit().page.evaluate("import('/static/js/core/language.js').then(module => module.WORDS)")
    assert words["trick"] == ["Trick", "Kirtis"]
    for key, (english, lithuanian) in words.items():
        # Lithuanian needs a suit's genitive where English has only its name.
        wanted = [
            set(re.findall(r"{(\w+)}", text.replace("{of}", "{suit}"))) for text in (english, lithuanian)
        ]
        assert english and lithuanian and wanted[0] == wanted[1], key


def test_no_phrase_is_in_two_word_lists():
    """The lists are merged, and the later would silently win."""
    words = "\n".join(path.read_text() for path in (STATIC / "js/words").glob("*.js"))
    keys = re.findall(r'^  "?([\w.]+)"?: \[', words, re.MULTILINE)
    assert "trick" in keys
    assert {key for key in keys if keys.count(key) > 1} == set()


def test_every_label_that_the_guides_give_in_bold_is_on_the_pages():
    words = "\n".join(path.read_text() for path in (STATIC / "js/words").glob("*.js"))
    docs = Path(__file__).parents[2] / "docs"
    guides = "".join((docs / f"{name}.md").read_text() for name in ("player", "clubs", "auditor"))
    labels = set(re.findall(r"\*\*(.+?)\*\*", guides))
    assert "Step away" in labels
    assert labels - set(re.findall(r'\[\s*"(.+?)",', words)) == set()
