"""Rival theories about group means (Gallistel 2009, Illustration 1)."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from bayesnull._util.arrays import Floats
from bayesnull._util.checks import check_choice, check_limit, checked_threshold
from bayesnull._util.frames import takes_polars
from bayesnull._util.names import listing
from bayesnull._util.progress import blocks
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
from bayesnull.engine.likelihoods import (
    DEFAULT_LIKELIHOOD,
    LIKELIHOODS,
    LikelihoodName,
    likelihood_for,
)
from bayesnull.engine.marginal import normalised
from bayesnull.errors import BayesNullError
from bayesnull.gallistel import rivals
from bayesnull.gallistel.rivals import Factor
from bayesnull.priors import Prior
from bayesnull.result.evidence import evidence_columns
lazy from bayesnull.gallistel import plots
lazy from bayesnull.present.plots.densities import covering_grid, window
lazy from bayesnull.present.plots.look import MOST_SERIES

type Theories = Mapping[Any, Mapping[Any, Prior | Factor]]

MOST_GROUPS = 200


@takes_polars
def compare_theories(
    groups: pd.DataFrame,
    theories: Theories,
    *,
    control: Hashable,
    dv: Hashable | None = None,
    between: Hashable | None = None,
    subject: Hashable | None = None,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    threshold: float = 3,
) -> pd.DataFrame:
    """Weigh theories that predict group means from a control group's mean.

    The control mean has a flat prior. All groups share it, and it is integrated over once.

    Parameters
    ----------
    groups : DataFrame
        ``estimate`` and ``se``, and optionally ``df``, indexed by group. Or long data, with
        `dv` and `between`, whose SD is then pooled over all groups.
    theories : dict
        ``{name: {group: prediction}}``. A prediction is a prior on what is added to the control
        mean, or a `Factor` that multiplies it. Every theory must predict the same groups.
    control : label
        The control group.
    dv, between, subject : column name, optional
        For long data. With `subject`, each subject's rows are averaged first.
    likelihood : {"auto", "t", "corrected", "normal"}
        As in `bayes_factor`. Here "auto" is the t likelihood.
    threshold : float
        The B above which ``evidence`` is ``"H1"``.

    Returns
    -------
    DataFrame
        ``bf10``, ``log_bf10`` and ``evidence`` of each theory, as H1, against the first, as H0.

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> groups = pd.DataFrame({"estimate": [7.8, 7.0], "se": 2.73935}, index=["control", "sparse"])
    >>> theories = {"trials": {"sparse": bn.Factor(8)}, "time": {"sparse": bn.Factor(1)}}
    >>> bn.compare_theories(groups, theories, control="control").round(2)
              bf10  log_bf10 evidence
    theory
    trials    1.00      0.00      NaN
    time    129.73      4.87       H1
    """
    threshold = checked_threshold(threshold)
    study = _Study(groups, theories, control, dv, between, subject, likelihood)
    log_evidence = np.empty(len(study.theories))
    for block in blocks(len(log_evidence), 1, "Theories"):
        pairs = [(study.mean(at), each) for at, each in study.theories[block.start].items()]
        log_evidence[block] = rivals.log_evidence(study.control, pairs)
    index = pd.Index(list(theories), name="theory", tupleize_cols=False)
    columns = evidence_columns(log_evidence - log_evidence[0], threshold)
    columns["evidence"][0] = np.nan  # The first theory is the yardstick, and gets no verdict.
    return pd.DataFrame(columns, index=index)


@takes_polars
def plot_theories(
    groups: pd.DataFrame,
    theories: Theories,
    *,
    control: Hashable,
    group: Hashable | None = None,
    dv: Hashable | None = None,
    between: Hashable | None = None,
    subject: Hashable | None = None,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    ax: Axes | None = None,
) -> Axes:
    """Draw each theory's prior for one group's mean, over that group's likelihood.

    Parameters
    ----------
    groups, theories, control, dv, between, subject, likelihood
        As in `compare_theories`.
    group : label, optional
        The group to draw, if the theories predict several.
    ax : matplotlib.axes.Axes, optional
        Where to draw. A new figure by default.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> groups = pd.DataFrame({"estimate": [7.8, 7.0], "se": 2.7}, index=["control", "sparse"])
    >>> theories = {"same": {"sparse": bn.Factor(1)}, "more": {"sparse": bn.Factor(1, 8)}}
    >>> ax = bn.plot_theories(groups, theories, control="control")
    """
    study = _Study(groups, theories, control, dv, between, subject, likelihood)
    predicted = list(study.theories[0])
    at = predicted[0] if group is None else study.labels.locate([group])[0]
    if at not in predicted or (group is None and len(predicted) > 1):
        names = listing(study.labels.levels[predicted])
        raise BayesNullError(f"Pass group=, naming one that the theories predict: {names}.")
    estimate, se, _ = mean = study.mean(at)
    ranges = [rivals.predicted_range(study.control, theory[at]) for theory in study.theories]
    seen = estimate - 4 * se, estimate + 4 * se
    nearest = [np.clip(estimate, *ends) for ends in ranges]
    means = covering_grid([*ranges, seen], window([*seen, *nearest]))
    priors = {
        str(name): rivals.log_prior(study.control, theory[at], means)
        for name, theory in zip(theories, study.theories, strict=True)
    }
    log_likelihood = mean.log_density(means)
    return plots.plot_rivals(means, priors, log_likelihood, str(study.labels.levels[at]), ax)


@takes_polars
def plot_cumulative(
    data: pd.DataFrame,
    dv: Hashable,
    *,
    between: Hashable,
    subject: Hashable | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the cumulative distribution of an outcome in each group.

    Parameters
    ----------
    data : DataFrame
        Long data.
    dv, between : column name
        The outcome, and the groups: at most 28, which is as many as can be told apart.
    subject : column name, optional
        If given, each subject's rows are averaged first.
    ax : matplotlib.axes.Axes, optional
        Where to draw. A new figure by default.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import pandas as pd
    >>> import bayesnull as bn
    >>> data = pd.DataFrame({"group": list("aaabbb"), "rate": [3, 8, 11, 4, 7, 13]})
    >>> ax = bn.plot_cumulative(data, "rate", between="group")
    """
    labels, values = _group_samples(data, dv, between, subject)
    check_limit(len(labels.levels), MOST_SERIES, "The number of groups", "Plot fewer.")
    samples = {str(name): values[labels.codes == at] for at, name in enumerate(labels.levels)}
    return plots.plot_cumulative(samples, str(dv), ax)


class _Study:
    """Group means, and each theory's predictions by the group's position."""

    def __init__(
        self,
        groups: pd.DataFrame,
        theories: Theories,
        control: Hashable,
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
        control_at = self.labels.locate([control])[0]
        self.control = self.mean(control_at)
        self.theories = _read_theories(theories, self.labels, control_at)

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


def _read_theories(
    theories: Theories, labels: Labels, control: int
) -> list[dict[int, rivals.Prediction]]:
    usable = isinstance(theories, Mapping) and theories
    if not usable or not all(isinstance(each, Mapping) and each for each in theories.values()):
        raise BayesNullError(
            "theories must be {name: {group: prediction}}, as in "
            "{'same': {'b': bn.Factor(1)}, 'higher': {'b': bn.HalfNormal(5)}}."
        )
    read = []
    for name, theory in theories.items():
        check_limit(len(theory), MOST_GROUPS, "A theory's groups", "Predict fewer at a time.")
        positions = labels.locate(theory).tolist()
        if control in positions:
            raise BayesNullError(f"Theory {name!r} predicts the control group. Leave it out.")
        read.append(dict(zip(positions, map(_read_prediction, theory.values()), strict=True)))
        if odd := sorted(read[0].keys() ^ read[-1].keys()):
            raise BayesNullError(
                f"Theories must predict the same groups, but {name!r} and the first differ on "
                f"{listing(labels.levels[odd])}. For 'the same as control', write Factor(1)."
            )
    return read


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


def _group_samples(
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
    groups, values = _group_samples(data, dv, between, subject)
    n, mean, squares = group_moments(groups.codes, values, len(groups.levels))
    df = float(n.sum() - len(n))
    if not squares.sum() > 0:
        raise BayesNullError(f"{dv!r} does not vary within groups, so it has no SE. Add data.")
    return Effects(term=groups.levels, estimate=mean, se=np.sqrt(squares.sum() / df / n), df=df)
