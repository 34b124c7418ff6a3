"""The front-end guide, whose code and tables the tests use."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
GUIDE = (ROOT / "docs/frontend.md").read_text()
CLIENT, BROWSER_FOLLOWER = re.findall(r"```js\n(.*?)```", GUIDE, re.DOTALL)
