"""Redraw the figures in docs/images. Run it as ``python docs/examples/figures.py``."""

import contextlib
import io
import re
from pathlib import Path

import pingouin as pg

import bayesnull as bn

DOCS = Path(__file__).resolve().parents[1]


def draw_the_readme_example() -> None:
    """Draw the interaction contrast of pingouin's meditation data."""
    weights = {"Time": {"June": 1, "August": -1}, "Group": {"Meditation": 1, "Control": -1}}
    effect = pg.read_dataset("mixed_anova").bayesnull.contrast(
        weights, dv="Scores", within="Time", between="Group", subject="Subject"
    )
    result = bn.bayes_factor(effect, bn.HalfNormal(0.9))
    result.plot().figure.savefig("prior-and-likelihood.png")
    result.plot_sensitivity().figure.savefig("sensitivity.png")


def draw_the_gallistel_guide() -> None:
    """Run the guide's own examples, so that its figures cannot drift from its text."""
    page = (DOCS / "guides" / "gallistel.md").read_text(encoding="utf-8")
    with contextlib.redirect_stdout(io.StringIO()):
        exec("".join(re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)), {})


if __name__ == "__main__":
    with contextlib.chdir(DOCS / "images"):
        draw_the_readme_example()
        draw_the_gallistel_guide()
