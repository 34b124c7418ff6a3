import doctest
import re
from pathlib import Path

from click.testing import CliRunner

import kingas_domain
from kingas_tools.cli.settle import settle

ROOT = Path(__file__).parents[3]


def test_the_python_examples_run_as_printed(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile("docs/python.md", module_relative=False, encoding="utf-8")
    assert (failed, tried > 10) == (0, True)


def test_every_public_name_is_documented():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in kingas_domain.__all__ if f"`{name}" not in page] == []


def test_the_rules_show_what_settle_prints():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    arguments, shown = re.search(r"\$ kingas settle (.*?)\n(.*?)```", page, re.DOTALL).groups()
    assert CliRunner().invoke(settle, arguments).output.split() == shown.split()
