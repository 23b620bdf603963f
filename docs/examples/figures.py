"""Redraw the figures in docs/images. Run it as ``python docs/examples/figures.py``.

The guides' own examples draw them, so a figure cannot drift from its text.
"""

import contextlib
import io
import re
import shutil
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1]


def redraw(guide: Path) -> None:
    """Run a guide's examples, and keep the images that it shows."""
    page = guide.read_text(encoding="utf-8")
    images = re.findall(r"\]\(\.\./images/(.+?)\)", page)
    if not images:
        return
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        with contextlib.redirect_stdout(io.StringIO()):
            exec("".join(re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)), {})
        for image in images:
            shutil.copy(image, DOCS / "images")


if __name__ == "__main__":
    for guide in sorted((DOCS / "guides").glob("*.md")):
        redraw(guide)
