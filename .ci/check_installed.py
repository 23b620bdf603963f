"""Check that an installed copy is typed, and can write a report and a plot."""

import sys
from pathlib import Path

import bayesnull as bn

package = Path(bn.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists()
result = bn.bayes_factor(2, 6, prior=bn.Uniform(0, 21))
assert "= 0.48" in result.report("latex")
result.plot().figure.savefig("plot.png")
assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
