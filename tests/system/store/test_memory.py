"""Sizing by the memory that there is."""

import pytest

from kingas_domain.errors import UserError
from kingas_store import memory


def test_a_services_limit_and_its_parents_are_found(tmp_path):
    files = {
        "proc/self/cgroup": "0::/system.slice/kingas.service",
        "sys/fs/cgroup/system.slice/kingas.service/memory.max": "max",
        "sys/fs/cgroup/system.slice/memory.max": "536870912",
        "sys/fs/cgroup/user.slice/memory.max": "1",
    }
    assert list(memory.group_limits(tmp_path)) == []
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert list(memory.group_limits(tmp_path)) == [512 << 20]


def test_caches_shrink_with_the_memory_and_never_grow_past_their_full_size(monkeypatch):
    monkeypatch.setattr(memory, "memory_mb", memory.memory_mb.__wrapped__)
    for megabytes, size in (("512", 1250), ("65536", 5000)):
        monkeypatch.setenv("KINGAS_MEMORY_MB", megabytes)
        assert memory.sized(5000) == size
    monkeypatch.setenv("KINGAS_MEMORY_MB", "1G")
    with pytest.raises(UserError, match="KINGAS_MEMORY_MB"):
        memory.sized(5000)
