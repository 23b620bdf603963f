"""The groups and theories that a user gives, read and checked."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import check_choice, check_limit
from bayesnull._util.names import listing
from bayesnull.adapters import read_effects
from bayesnull.designs.columns import (
    as_list,
    find_columns,
    read_factors,
    read_measurements,
)
from bayesnull.designs.groups import group_moments, split_by
from bayesnull.designs.labels import Labels, read_labels
from bayesnull.designs.long.subjects import subject_means
from bayesnull.effects import NUMBERS, Effects
from bayesnull.engine.likelihoods import LIKELIHOODS, likelihood_for
from bayesnull.engine.marginal import normalised
from bayesnull.errors import BayesNullError
from bayesnull.gallistel import rivals
from bayesnull.gallistel.rivals import Factor
from bayesnull.priors import Prior

type Theories = Mapping[Any, Mapping[Any, Prior | Factor]]
type Control = Hashable | Mapping[Any, Hashable]

MOST_GROUPS = 200


class Theory(NamedTuple):
    """One theory. Groups are known by their positions."""

    name: Hashable
    control: int
    stated: dict[int, Prior | Factor]
    predictions: dict[int, rivals.Prediction]


class Study:
    """Group means, and each theory's predictions by the group's position."""

    def __init__(
        self,
        groups: pd.DataFrame,
        theories: Theories,
        control: Control,
        dv: Hashable | None,
        between: Hashable | None,
        subject: Hashable | None,
        likelihood: str,
    ) -> None:
        check_choice(likelihood, "likelihood", LIKELIHOODS)
        if (dv is None) != (between is None) or (dv is None and subject is not None):
            raise BayesNullError("Long data need both dv= and between=.")
        effects = (
            _given_means(groups) if dv is None else _pooled_means(groups, dv, between, subject)
        )
        self.labels = _group_labels(effects.term)
        rows = np.argsort(self.labels.codes)[np.count_nonzero(self.labels.codes < 0) :]
        observed = {role: effects.per_row(role) for role in NUMBERS}
        data, _, se = likelihood_for(likelihood, "effect", "estimation").read(observed, None)
        self._df = np.broadcast_to(data.df, len(effects))[rows]
        self._estimates = effects.per_row("estimate")[rows]
        self._errors = np.broadcast_to(se, len(effects))[rows]
        self.theories = _read_theories(theories, self.labels, control)
        self.likelihood, self.is_pooled = likelihood, dv is not None
        used = [at for theory in self.theories for at in (theory.control, *theory.stated)]
        self.fewest_df = np.min(effects.per_row("df")[rows][used])

    def name(self, at: int) -> str:
        """Give one group's label."""
        return str(self.labels.levels[at])

    def log_evidence(self, theory: Theory) -> float:
        """Give the log density of the predicted groups' estimates."""
        pairs = [(self.mean(at), each) for at, each in theory.predictions.items()]
        return rivals.log_evidence(self.mean(theory.control), pairs)

    def mean(self, at: int) -> rivals.Mean:
        """Give one group's estimate and SE."""
        if np.isnan(self._estimates[at] + self._errors[at] + self._df[at]):
            name = listing(self.labels.levels[[at]])
            raise BayesNullError(f"Group {name} lacks its estimate, SE or df. Fill them in.")
        return rivals.Mean(self._estimates[at], self._errors[at], self._df[at])


def _given_means(groups: pd.DataFrame) -> Effects:
    try:
        return read_effects(groups)
    except BayesNullError as error:
        fix = "groups needs one estimate and se per group, or long data with dv= and between=."
        raise BayesNullError(f"{fix} {error}") from error


def _group_labels(terms: pd.Index) -> Labels:
    labels = read_labels(pd.Series(terms.to_flat_index(), name="groups"))
    if np.count_nonzero(labels.codes >= 0) > len(labels.levels):
        raise BayesNullError(
            "A group has several rows. Give one row per group, or long data with dv= and between=."
        )
    return labels


def _read_theories(theories: Theories, labels: Labels, control: Control) -> list[Theory]:
    usable = isinstance(theories, Mapping) and theories
    if not usable or not all(isinstance(each, Mapping) and each for each in theories.values()):
        raise BayesNullError(
            "theories must be {name: {group: prediction}}, as in "
            "{'same': {'b': bn.Factor(1)}, 'higher': {'b': bn.HalfNormal(5)}}."
        )
    read: list[Theory] = []
    controls = _controls(list(theories), control)
    for (name, theory), label in zip(theories.items(), controls, strict=True):
        check_limit(len(theory), MOST_GROUPS, "A theory's groups", "Predict fewer at a time.")
        base = int(labels.locate([label])[0])
        stated = dict(zip(labels.locate(theory).tolist(), theory.values(), strict=True))
        if base in stated:
            raise BayesNullError(f"Theory {name!r} predicts the control group. Leave it out.")
        predictions = {at: _read_prediction(each) for at, each in stated.items()}
        read.append(Theory(name, base, stated, predictions))
        if odd := sorted(read[0].stated.keys() ^ stated.keys()):
            raise BayesNullError(
                f"Theories must predict the same groups, but {name!r} and the first differ on "
                f"{listing(labels.levels[odd])}. For 'the same as control', write Factor(1)."
            )
    return read


def locate_theories(names: list[Hashable], wanted: list[Hashable]) -> list[int]:
    """Give the positions of theories that the user named."""
    levels = pd.Index(names, dtype=object, tupleize_cols=False)
    return list(Labels("theories", np.arange(len(names)), levels).locate(wanted))


def _controls(names: list[Hashable], control: Control) -> list[Hashable]:
    """Give the label of the group that each theory predicts from."""
    if not isinstance(control, Mapping):
        return [control] * len(names)
    given = dict(zip(locate_theories(names, list(control)), control.values(), strict=True))
    if lacking := [name for at, name in enumerate(names) if at not in given]:
        raise BayesNullError(
            f"control has no group for {listing(lacking)}. Give one group, or one for each theory."
        )
    return [given[at] for at in range(len(names))]


def _read_prediction(prediction: object) -> rivals.Prediction:
    if isinstance(prediction, Factor):
        return prediction
    if (
        not isinstance(prediction, Prior)
        or prediction.quantity != "effect"
        or not all(isinstance(value, float) for value in prediction.parameters())
    ):
        raise BayesNullError(
            f"{prediction!r} is not a prediction. Give a Factor, or one prior in the outcome's "
            "units, such as Point(2) or Uniform(0, 12)."
        )
    with np.errstate(all="ignore"):
        return normalised(prediction.form())


def group_samples(
    data: pd.DataFrame, dv: Hashable, between: Hashable, subject: Hashable | None
) -> tuple[Labels, Floats]:
    """Give each subject's group and score, leaving out those who lack either."""
    columns = find_columns(data, dv=[dv], between=[between], subject=as_list(subject))
    values, measured, subjects = read_measurements(columns, dv)
    (factor,) = read_factors(columns["between"], measured, {})
    rows = measured & (factor.codes >= 0)
    if not rows.any():
        raise BayesNullError(f"No measurement has a label in {between!r}. Check that column.")
    means = subject_means(values, subjects, [factor], [], split_by([], len(data)), rows)
    return Labels(factor.name, means.cell, factor.levels), means.means.toarray().ravel()


def _pooled_means(
    data: pd.DataFrame, dv: Hashable, between: Hashable, subject: Hashable | None
) -> Effects:
    """Give the group means, whose SEs come from the pooled SD."""
    groups, values = group_samples(data, dv, between, subject)
    n, mean, squares = group_moments(groups.codes, values, len(groups.levels))
    df = float(n.sum() - len(n))
    if not squares.sum() > 0:
        raise BayesNullError(f"{dv!r} does not vary within groups, so it has no SE. Add data.")
    return Effects(term=groups.levels, estimate=mean, se=np.sqrt(squares.sum() / df / n), df=df)
