"""Kingas as a systemd service: its user, its settings and its unit."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kingas_domain.errors import UserError
from kingas_local.data_dir import write_private

NAME = "kingas"
DATA = Path("/var/lib/kingas")
SETTINGS = Path("/etc/kingas/environment")
UNIT = Path("/etc/systemd/system/kingas.service")
USER = Path("/etc/sysusers.d/kingas.conf")
LOCAL_BACKUPS = Path("/var/backups/kingas")
# The unit hides these from the service.
HIDDEN = tuple(map(Path, ("/home", "/root", "/run/user", "/tmp", "/var/tmp")))

_UNIT = """\
# Written by `kingas install`. To change it, use `systemctl edit kingas`.
[Unit]
Description=Kingas
Wants=network-online.target
After=network-online.target
StartLimitIntervalSec=0
{mounts}

[Service]
Type=exec
User=kingas
EnvironmentFile={settings}
# Root runs programs from /var/cache/kingas, so the service must not be able to write there.
Environment=KINGAS_DATA_DIR={data} XDG_CACHE_HOME=/var/cache/kingas-service PYTHONUNBUFFERED=1
StateDirectory=kingas
StateDirectoryMode=0700
CacheDirectory=kingas-service
# `sudo kingas restore` and the like leave files that are root's.
ExecStartPre=+chown -R -h kingas: {data}
ExecStart="{python}" -P -m kingas_tools serve --port 0
Restart=always
RestartSec=5
# The server stops its stores itself, once it has finished with them.
KillMode=mixed
TimeoutStopSec=120
OOMPolicy=continue
LimitNOFILE=65536
UMask=0077

AmbientCapabilities=CAP_NET_BIND_SERVICE
CapabilityBoundingSet=CAP_NET_BIND_SERVICE
NoNewPrivileges=yes
ProtectSystem=strict
{writable}
ProtectHome=yes
PrivateTmp=yes
PrivateDevices=yes
ProtectClock=yes
ProtectControlGroups=yes
ProtectHostname=yes
ProtectKernelLogs=yes
ProtectKernelModules=yes
ProtectKernelTunables=yes
ProtectProc=invisible
RemoveIPC=yes
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK
RestrictNamespaces=yes
RestrictRealtime=yes
RestrictSUIDSGID=yes
LockPersonality=yes
SystemCallArchitectures=native
SystemCallFilter=@system-service
SystemCallErrorNumber=EPERM
# MemoryDenyWriteExecute is left out, since the solver is compiled as it runs.

[Install]
WantedBy=multi-user.target
"""


@dataclass(frozen=True)
class Service:
    """Under another `root` than /, as for an image, the service is set up and never started."""

    root: Path

    @property
    def is_live(self) -> bool:
        return self.root == Path("/")

    def path(self, path: Path) -> Path:
        return self.root / path.relative_to("/")

    def settings(self) -> dict[str, str]:
        file, settings = self.path(SETTINGS), {}
        for line in file.read_text().splitlines() if file.exists() else ():
            if found := re.fullmatch(r"""\s*(\w+)\s*=\s*(["']?)(.*?)\2\s*""", line):
                settings[found[1]] = found[3] if found[2] == "'" else re.sub(r"\\(.)", r"\1", found[3])
        return settings

    def change_settings(self, changes: Mapping[str, str]) -> None:
        """Other lines, and comments, stay as they are."""
        file = self.path(SETTINGS)
        lines = file.read_text().splitlines() if file.exists() else []
        lines = [line for line in lines if line.partition("=")[0].strip() not in changes]
        for name, value in changes.items():
            escaped = re.sub(r'(["\\$`])', r"\\\1", value)
            lines.append(f'{name}="{escaped}"')
        file.parent.mkdir(mode=0o755, parents=True, exist_ok=True)
        write_private(file, "".join(f"{line}\n" for line in lines).encode())

    def set_up(self, backups: Path | None) -> None:
        self._write(USER, f'u {NAME} - "Kingas" {DATA}\n')
        self._run("systemd-sysusers", f"--root={self.root}", USER.name)
        if backups:
            self.path(backups).parent.mkdir(parents=True, exist_ok=True)
            self.path(backups).mkdir(mode=0o700, exist_ok=True)
        if backups and os.geteuid() == 0:
            users = (line.split(":") for line in self.path(Path("/etc/passwd")).read_text().splitlines())
            owner = next(f"{user[2]}:{user[3]}" for user in users if user[0] == NAME)
            self._run("chown", "-R", "-h", owner, str(self.path(backups)))
        unit = _UNIT.format(
            settings=SETTINGS,
            data=DATA,
            python=_quoted(sys.executable),
            mounts="After=remote-fs.target" if backups else "",
            # With the dash, a disk that is missing fails the backups and not the server.
            writable=f'ReadWritePaths="-{_quoted(str(backups))}"' if backups else "",
        )
        self._write(UNIT, unit)
        self._run("systemctl", f"--root={self.root}", "enable", NAME)

    def restart(self) -> None:
        self._run("systemctl", "daemon-reload")
        self._run("systemctl", "restart", NAME)

    def stop(self) -> None:
        if self.is_live and self.path(UNIT).exists():
            self._run("systemctl", "stop", NAME)

    def has_failed(self) -> bool:
        """systemd would start it again and again."""
        return self._run("systemctl", "show", "--property=SubState", "--value", NAME) not in (
            "running",
            "start",
        )

    def last_words(self) -> str:
        return self._run("journalctl", f"_SYSTEMD_UNIT={NAME}.service", "--lines=1", "--output=cat")

    def remove(self) -> None:
        self.stop()
        if self.path(UNIT).exists():
            self._run("systemctl", f"--root={self.root}", "disable", NAME)
            self.path(UNIT).unlink()
        if self.is_live:
            self._run("systemctl", "daemon-reload")

    def _write(self, path: Path, text: str) -> None:
        self.path(path).parent.mkdir(mode=0o755, parents=True, exist_ok=True)
        write_private(self.path(path), text.encode())
        self.path(path).chmod(0o644)

    def _run(self, *command: str) -> str:
        try:
            result = subprocess.run(command, capture_output=True, text=True)
        except FileNotFoundError:
            raise UserError(f"This needs systemd, and the machine has no {command[0]}") from None
        if result.returncode:
            raise UserError(f"`{' '.join(command)}` failed: {' '.join(result.stderr.split())}")
        return result.stdout.strip()


def _quoted(text: str) -> str:
    return re.sub(r'(["\\])', r"\\\1", text).replace("%", "%%")
