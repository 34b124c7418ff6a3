import os
import subprocess
import sys
import tempfile

import pytest

from kingas_domain.analysis.core import compiling

pytestmark = pytest.mark.slow

choose_directory = compiling.cache_directory.__wrapped__


@pytest.fixture
def core(tmp_path, monkeypatch):
    """A package, a home and a temporary directory of the test's own."""
    for name in ("core", "home", "tmp"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(compiling, "_CORE", tmp_path / "core")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "core"


def test_the_cache_goes_to_the_first_place_that_can_be_written(core, tmp_path):
    # A file in a directory's place stops root too, which a mode would not.
    for place in (core / "__pycache__", tmp_path / "home" / ".cache", tmp_path / "tmp"):
        directory = choose_directory()
        assert directory.parent == place
        directory.rmdir()
        place.rmdir()
        place.touch()
    assert choose_directory() is None


def test_another_users_cache_is_not_loaded(core, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: -1)
    assert choose_directory() is None


def test_a_change_to_any_source_starts_a_new_cache(core):
    before = choose_directory()
    (core / "bits.py").write_text("ALL = 0")
    assert choose_directory() != before


def test_a_second_process_compiles_nothing():
    import kingas_domain.analysis.figures  # noqa: F401

    program = """
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    import kingas_domain.analysis.figures
print(len(compiled.buffer))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "0\n"


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
@pytest.mark.parametrize("content", [b"", b"not a pickle"])
def test_a_damaged_file_is_replaced(core, monkeypatch, suffix, content):
    def double(number: int) -> int:
        return 2 * number

    monkeypatch.setattr(compiling, "cache_directory", choose_directory)
    compiling.compiled(double)
    [file] = core.rglob(f"*{suffix}")
    file.write_bytes(content)
    assert compiling.compiled(double)(21) == 42
    assert compiling.compiled(double).stats.cache_hits
