"""The pages' files as one release.

The front page names its files under /static/RELEASE/, where RELEASE is a hash of them all. So a browser may keep
them for good, and can never mix two releases.
"""

import posixpath
import re
from collections.abc import Mapping
from hashlib import sha256
from importlib import resources
from pathlib import Path

from msgspec.json import encode

from kingas_server.http.files import MEDIA_TYPES

PAGES = str(resources.files("kingas_pages") / "static")
_CLIENT = str(resources.files("kingas_client") / "js")
# An invitation leads to a table, so its modules are fetched at once, and not as each import is found.
_PRELOADED = ("/static/js/main.js", "/static/js/table/page.js")
_IMPORT = re.compile(rb'^(?:import|export) [^;]*?from "([^"]+)";', re.MULTILINE)
_STYLESHEET = re.compile(rb' *<link rel="stylesheet" href="([^"]+)">\n')
_WORD_LIST = re.compile(rb'^import \{ \w+ \} from "\.\./words/([^"]+)";', re.MULTILINE)
_LANGUAGE = "/static/js/core/language.js"
_ALL_STYLES = "/static/css/all.css"


class Release:
    """`files` are by their plain address. `page` and `worker` are for `/` and `/service-worker.js`."""

    def __init__(self) -> None:
        self.files = {
            f"{address}/{path.relative_to(folder).as_posix()}": path.read_bytes()
            for address, folder in (("/static", PAGES), ("/static/js/client", _CLIENT))
            for path in sorted(Path(folder).rglob("*"))
            if path.suffix in MEDIA_TYPES and path.name != "package.json"
        }
        self.name = sha256(encode(self.files)).hexdigest()[:12]
        self.prefix = f"/static/{self.name}/"
        page, worker = self.files.pop("/static/index.html"), self.files.pop("/static/service-worker.js")
        # A phone's first load is as slow as its requests are many, so the word lists and the styles are joined.
        self.files[_LANGUAGE] = _WORD_LIST.sub(
            lambda found: self.files.pop(f"/static/js/words/{found[1].decode()}"), self.files[_LANGUAGE]
        )
        styles = [self.files.pop(address.decode()) for address in _STYLESHEET.findall(page)]
        self.files[_ALL_STYLES] = b"\n".join(styles)
        links = [f'<link rel="stylesheet" href="{_ALL_STYLES}">']
        links += [f'<link rel="modulepreload" href="{it}">' for it in _imported(self.files, _PRELOADED)]
        head_end = "".join(f"  {link}\n  " for link in links).encode() + b"</head>"
        self.page = self.pinned(_STYLESHEET.sub(b"", page).replace(b"</head>", head_end))
        shell = [address for address in self.files if not address.endswith(".txt")]
        self.worker = self.pinned(
            b"const RELEASE = %b;\n%b" % (encode({"name": self.name, "files": shell}), worker)
        )

    def pinned(self, content: bytes) -> bytes:
        """With the addresses in it turned into this release's."""
        return content.replace(b'"/static/', b'"%b' % self.prefix.encode())


def _imported(files: Mapping[str, bytes], modules: tuple[str, ...]) -> list[str]:
    found = list(modules)
    for module in found:
        for name in _IMPORT.findall(files[module]):
            address = posixpath.normpath(posixpath.join(posixpath.dirname(module), name.decode()))
            if address not in found:
                found.append(address)
    return found
