"""Data joined to hypotheses: the flat rows behind a `BayesFactor`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Codes, Floats, Mask, Rows, Values, pick, shared, some
from bayesnull._util.checks import Labels
from bayesnull._util.progress import by_blocks
from bayesnull.effects import Texts
from bayesnull.engine.curves import Curves, MixedCurves, PriorCurves
from bayesnull.engine.likelihoods import Purpose, joint_rows, likelihood_for
from bayesnull.engine.likelihoods.base import Observed, Reading, take_rows
from bayesnull.engine.marginal import normalised
from bayesnull.errors import BayesNullError
from bayesnull.present.finding import SEVERAL
from bayesnull.priors import Form
from bayesnull.priors.base import Quantity
from bayesnull.result.hypotheses import Assignment, Hypotheses, described, spread
from bayesnull.result.naming import Naming


class Sample(NamedTuple):
    """What was observed in each row, and what is known about it."""

    observed: Observed
    naming: Naming
    remarks: Mapping[str, Texts] = frozendict()
    """See `effects.REMARKS`."""

    def remark(self, name: str, rows: Rows = slice(None)) -> Any:
        """Give one kind of remark on some rows."""
        return pick(self.remarks.get(name, ""), rows)

    def of_row(self, row: int) -> Sample:
        """Keep one row."""
        remarks = {name: self.remark(name, row) for name in self.remarks}
        return Sample(take_rows(self.observed, row), self.naming.of_row(row), remarks)


class Part(NamedTuple):
    """Rows that share a likelihood and a family of prior, and so take one pass."""

    rows: Codes | None
    likelihood: str
    se: Values
    curves: PriorCurves
    h0: Form | None


class Combination(NamedTuple):
    """How one row came to stand for several."""

    effect: str
    source: Analysis
    rows: Codes
    heterogeneity: Analysis | None = None
    """The SD between studies, in the place of an effect."""


class Description(NamedTuple):
    """Each row's hypotheses in print. Each field is a constant or one per row."""

    notation: Any
    size: Values
    against: Any
    likelihood: Any


@dataclass(frozen=True, eq=False)
class Analysis:
    """Log B for each row, and the means to ask more."""

    sample: Sample
    hypotheses: Hypotheses
    parts: Sequence[Part]
    curves: Curves
    log_bf: Floats
    combined: Combination | None = None

    def __len__(self) -> int:
        return len(self.log_bf)

    @cached_property
    def description(self) -> Description:
        """Write out the hypotheses, which only tables and reports need."""
        if self.combined:
            _, source, rows, _ = self.combined
            notation, size, against, likelihood = (pick(v, rows) for v in source.description)
            notation = shared(notation, SEVERAL)
            # Several priors are stretched together, so the size is the factor itself.
            size = 1.0 if notation == SEVERAL else np.ravel(size)[0]
            return Description(notation, size, shared(against, SEVERAL), shared(likelihood, ""))
        h1, h0, count = self.hypotheses.h1, self.hypotheses.h0, len(self)
        return Description(
            described(h1, "notation", count),
            described(h1, "size", count, np.nan),
            described(h0, "notation", count),
            spread([(part.likelihood, part.rows) for part in self.parts], count, ""),
        )

    @property
    def size(self) -> Values:
        """The size of each row's H1."""
        return self.description.size

    @property
    def threshold(self) -> Values:
        """Each row's threshold."""
        return self.hypotheses.threshold

    def se_used(self) -> Values:
        """Give each row's SE as its likelihood takes it, whether or not the row has a prior."""
        pieces = [(part.se, part.rows) for part in self.parts]
        if not pieces or pieces[0][1] is not None:
            names = np.broadcast_to(np.asarray(self.hypotheses.likelihood, object), len(self))
            untested = np.ones(len(self), dtype=bool)
            for _, rows in pieces:
                untested[rows] = False
            for name in set(names[untested]):
                rows = np.flatnonzero(untested & (names == name))
                observed = take_rows(self.sample.observed, rows)
                se = likelihood_for(name, "effect").se_used(observed)
                pieces.append((np.where(joint_rows(observed), observed["se"], se), rows))
        return spread(pieces, len(self), np.nan)

    def known_rows(self) -> Codes:
        """Give the rows that have a Bayes factor, of which there must be one."""
        if not len(rows := np.flatnonzero(~np.isnan(self.log_bf))):
            raise BayesNullError("No row has a Bayes factor. Check for missing values.")
        return rows

    def part_with(self, rows: Codes) -> tuple[Part, Codes] | None:
        """Find the part that holds all of `rows`, if one does, and their places in it."""
        for part in self.parts:
            if part.rows is None:
                return part, rows
            if np.isin(rows, part.rows).all():
                return part, np.searchsorted(part.rows, rows)
        return None

    def of_row(self, row: int) -> Analysis:
        """Keep one row, with the very same B."""
        alone = analyse(self.sample.of_row(row), self.hypotheses.of_row(row))
        return replace(alone, log_bf=self.log_bf[[row]])


@np.errstate(all="ignore")
def analyse(sample: Sample, hypotheses: Hypotheses, purpose: Purpose = "test") -> Analysis:
    """Compute log B for every row that has a prior."""
    count = sample.naming.count
    parts = [
        _part(sample, purpose, *batch)
        for batch in _batches(hypotheses, joint_rows(sample.observed), count)
    ]
    curves: Curves
    if len(parts) == 1 and parts[0].rows is None:
        curves = parts[0].curves
    else:
        curves = MixedCurves.of([(part.curves, part.rows) for part in parts], count)
    return Analysis(sample, hypotheses, parts, curves, log_bayes_factors(curves, count))


def log_bayes_factors(curves: Curves, count: int) -> Floats:
    """Evaluate every row at its prior's own size, in blocks that fit the cache."""
    return by_blocks(curves.own, count, "Bayes factors")


def prior_curves(reading: Reading, h1: Form, h0: Form | None, count: int) -> PriorCurves:
    """Set a prior against its rival, or against the point null."""
    data, per_unit, _ = reading
    if h0 is None:
        return PriorCurves(data, h1, per_unit, 0.0)
    rival = log_bayes_factors(PriorCurves(data, h0, per_unit, 0.0), count)
    is_sibling = h1.shares_parent(h0)
    return PriorCurves(data, h1, per_unit, rival, h0 if some(is_sibling) else None, is_sibling)


class _Model(NamedTuple):
    form: Form
    quantity: Quantity


type _Batch = tuple[Codes | None, str, _Model, _Model | None]


def _part(
    sample: Sample, purpose: Purpose, rows: Codes | None, name: str, h1: _Model, h0: _Model | None
) -> Part:
    observed, index = take_rows(sample.observed, rows), sample.naming.index
    labels: Labels = index if index is None or rows is None else index[rows]
    purpose = "estimation" if h0 and purpose != "random" else purpose
    is_joint = bool(some(joint_rows(observed)))
    likelihood = likelihood_for(name, h1.quantity, purpose, is_joint)
    if h0 and likelihood_for(name, h0.quantity, purpose, is_joint) is not likelihood:
        raise BayesNullError(
            "prior and against must both be in raw units, or both on Cohen's d, or both "
            "StretchedBeta. Wrap a prior on d in Standardized(...). For the point null, pass "
            "against=None."
        )
    reading = likelihood.read(observed, labels)
    prior = normalised(likelihood.effect_form(*h1, observed, labels))
    rival = h0 and normalised(likelihood.effect_form(*h0, observed, labels))
    curves = prior_curves(reading, prior, rival, sample.naming.count if rows is None else len(rows))
    return Part(rows, likelihood.name, reading.se, curves, rival)


def _batches(hypotheses: Hypotheses, is_joint: Mask | bool, count: int) -> Iterator[_Batch]:
    """Gather the rows of each likelihood and family, so that many terms cost one pass."""
    h1, h0, likelihood, _ = hypotheses
    is_one_pair = len(h1) == 1 and not h0
    if is_one_pair and isinstance(likelihood, str) and not isinstance(is_joint, np.ndarray):
        prior, rows = h1[0]
        yield rows, likelihood, _Model(prior.form(), prior.quantity), None
        return
    (models, model_of), (rivals, rival_of) = _by_family(h1, count), _by_family(h0, count)
    name_of, names = pd.factorize(np.atleast_1d(np.asarray(likelihood, dtype=object)))
    kinds = (model_of * (len(rivals) + 1) + rival_of + 1) * len(names) + name_of
    kinds = 2 * kinds + is_joint
    for kind in np.flatnonzero(np.bincount(kinds[model_of >= 0])):
        rows = np.flatnonzero(kinds == kind)
        first, kept = rows[0], slice(None) if len(rows) == count else rows
        model, rival = models[model_of[first]], [*rivals, None][rival_of[first]]
        yield (
            None if len(rows) == count else rows,
            pick(likelihood, first),
            model._replace(form=model.form.take(kept)),
            rival and rival._replace(form=rival.form.take(kept)),
        )


def _by_family(priors: Sequence[Assignment], count: int) -> tuple[list[_Model], Codes]:
    """Give one model for each family, with a value for every row, and each row's family."""
    families: dict[tuple[Any, Quantity, int], list[tuple[Form, Codes | None]]] = {}
    for prior, rows in priors:
        form = prior.form()
        families.setdefault(
            (form.family, prior.quantity, len(form.shape) + len(form.cuts)), []
        ).append((form, rows))
    models, family_of = list[_Model](), np.full(count, -1)
    for (family, quantity, _), members in families.items():
        forms, places = zip(*members, strict=True)
        log_mass, location, scale, lower, upper, *rest = (
            spread(list(zip(values, places, strict=True)), count, np.nan)
            for values in zip(*((form.log_mass, *form.numbers()) for form in forms), strict=True)
        )
        for rows in places:
            family_of[slice(None) if rows is None else rows] = len(models)
        shape, cuts = rest[: len(forms[0].shape)], rest[len(forms[0].shape) :]
        form = Form(family, location, scale, lower, upper, tuple(shape), log_mass, tuple(cuts))
        models.append(_Model(form, quantity))
    return models, family_of
