"""Rival theories about group means (Gallistel 2009, Illustration 1)."""

from collections.abc import Hashable
from typing import Literal

import pandas as pd
lazy from matplotlib.axes import Axes

from bayesnull._util.checks import check_choice, check_limit, checked_threshold
from bayesnull._util.frames import takes_polars
from bayesnull._util.names import listing
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.errors import BayesNullError
from bayesnull.gallistel.comparison import TheoryComparison
from bayesnull.gallistel.study import Control, Study, Theories, group_samples
lazy from bayesnull.gallistel import plots
lazy from bayesnull.present.plots.look import MOST_SERIES


@takes_polars
def compare_theories(
    groups: pd.DataFrame,
    theories: Theories,
    *,
    control: Control,
    dv: Hashable | None = None,
    between: Hashable | None = None,
    subject: Hashable | None = None,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    threshold: float = 3,
) -> TheoryComparison:
    """Weigh theories that predict group means from a control group's mean.

    The control mean has a flat prior. All groups share it, and it is integrated over once.
    A `Factor` stretches that prior, so its result depends on which group is the control.

    Parameters
    ----------
    groups : DataFrame
        ``estimate`` and ``se``, and optionally ``df``, indexed by group. Or long data, with
        `dv` and `between`, whose SD is then pooled over all groups.
    theories : dict
        ``{name: {group: prediction}}``. A prediction is a prior on what is added to the control
        mean, or a `Factor` that multiplies it. Every theory must predict the same groups.
    control : label or dict
        The control group, or ``{name: group}`` for theories that predict from different groups.
    dv, between, subject : column name, optional
        For long data. With `subject`, each subject's rows are averaged first.
    likelihood : {"auto", "t", "corrected", "normal"}
        As in `bayes_factor`. Here "auto" is the t likelihood.
    threshold : float
        The B above which ``evidence`` is ``"H1"``.

    Returns
    -------
    TheoryComparison
        A DataFrame with the ``bf10``, ``log_bf10`` and ``evidence`` of each theory, as H1, against
        the first, as H0. It also has `report`, `methods`, `robustness_region` and `sensitivity`.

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
    study = Study(groups, theories, control, dv, between, subject, likelihood)
    return TheoryComparison.of(study, threshold)


@takes_polars
def plot_theories(
    groups: pd.DataFrame,
    theories: Theories,
    *,
    control: Control,
    group: Hashable | list[Hashable] | None = None,
    kind: Literal["priors", "products", "joint"] = "priors",
    dv: Hashable | None = None,
    between: Hashable | None = None,
    subject: Hashable | None = None,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    ax: Axes | None = None,
) -> Axes:
    """Draw what each theory predicts, beside what the data show.

    Parameters
    ----------
    groups, theories, control, dv, between, subject, likelihood
        As in `compare_theories`.
    group : label or list, optional
        The group to draw, or two for ``kind="joint"``, if the theories predict more.
    kind : {"priors", "products", "joint"}
        ``"priors"`` draws each theory's prior for the group's mean over its likelihood, and
        ``"products"`` multiplies the two, so that the ratio of two areas is B for that group
        alone. They are the panels of Gallistel's Figure 5. ``"joint"`` draws two groups' means
        at once, as his Figure 10 does, with each prior as 1,000 equally probable dots.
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
    check_choice(kind, "kind", ("priors", "products", "joint"))
    study = Study(groups, theories, control, dv, between, subject, likelihood)
    check_limit(len(study.theories), MOST_SERIES, "The number of theories", "Plot fewer.")
    predicted = list(study.theories[0].stated)
    named = list(group) if isinstance(group, list | tuple) and kind == "joint" else [group]
    chosen = predicted if group is None else study.labels.locate(named).tolist()
    if len(chosen) != 1 + (kind == "joint") or not set(chosen) <= set(predicted):
        count, names = "two" if kind == "joint" else "one", listing(study.labels.levels[predicted])
        raise BayesNullError(f"Pass group=, naming {count} that the theories predict: {names}.")
    if kind == "joint":
        return plots.plot_joint(study, chosen, ax)
    return (plots.plot_priors if kind == "priors" else plots.plot_products)(study, chosen[0], ax)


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
    labels, values = group_samples(data, dv, between, subject)
    check_limit(len(labels.levels), MOST_SERIES, "The number of groups", "Plot fewer.")
    samples = {str(name): values[labels.codes == at] for at, name in enumerate(labels.levels)}
    return plots.plot_cumulative(samples, str(dv), ax)
