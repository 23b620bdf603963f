"""Check what a strict build does not: that no public name or page is left out of the site."""

import re
from pathlib import Path

import bayesnull as bn

reference = Path(".site/api/index.html").read_text(encoding="utf-8")
rendered = re.findall(r'<h\d id="bayesnull\.(?:[a-z_]+\.)*(\w+)"', reference)
missing = {*bn.__all__, *bn.heuristics.__all__} - {"heuristics", *rendered}
assert not missing, f"docs/api.md renders no docstring for {missing}"

config = Path(".zensical.toml").read_text(encoding="utf-8")
pages = (page.relative_to("docs").as_posix() for page in Path("docs").rglob("*.md"))
unlisted = [page for page in pages if f'"{page}"' not in config]
assert not unlisted, f"The nav in .zensical.toml lacks {unlisted}"
