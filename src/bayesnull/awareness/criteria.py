"""Test whether knowledge is unconscious, from trial-level data (Dienes 2015)."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from bayesnull import heuristics
from bayesnull._util.arrays import Floats
from bayesnull._util.checks import refuse
from bayesnull._util.frames import takes_polars
from bayesnull._util.names import Names, folded
from bayesnull.api.pipeline import Settings, attach_to_design
from bayesnull.awareness.measures import (
    Measures,
    across_subjects,
    fitted_meta_d,
    means_among,
    read_chance,
    subject_measures,
)
from bayesnull.awareness.trials import Trials, read_trials
from bayesnull.designs.columns import ColumnNames
from bayesnull.effects import Texts, join_notes, with_keys
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LikelihoodName
from bayesnull.errors import BayesNullError
from bayesnull.priors import Prior
from bayesnull.priors.base import check_prior

# A mean that is zero in exact arithmetic can come out just above it.
_ROUNDING = 1e-12


@takes_polars
def awareness(
    data: pd.DataFrame,
    prior: Mapping[str, Prior] | None = None,
    *,
    correct: Hashable | None = None,
    confidence: Hashable,
    guess: object,
    subject: Hashable,
    chance: float = 0.5,
    stimulus: Hashable | None = None,
    response: Hashable | None = None,
    by: ColumnNames = None,
    likelihood: LikelihoodName = DEFAULT_LIKELIHOOD,
    against: Prior | None = None,
    threshold: float = 3,
    robustness: bool = True,
    suffix: str = "",
) -> pd.DataFrame:
    """Test the objective threshold, the guessing criterion and the zero-correlation criterion.

    Each term is computed per subject and tested across subjects. Unless `prior` says otherwise,
    H1 is uniform from zero to a maximum taken from another aspect of the same subjects' data:

    - ``accuracy``, the proportion correct, has no such rule and needs a prior from you.
    - ``guessing``, the proportion correct on guesses, is at most that on confident trials.
    - ``slope``, confident minus guessing accuracy, is at most (accuracy − chance) divided by
      the proportion of confident trials, and at most 1 − chance.
    - ``type2_d`` and ``meta_d`` are at most type 1 d′.

    Parameters
    ----------
    data : DataFrame
        One trial per row. A trial with an empty cell in any column named here is left out.
    correct : column name
        1 or True where the answer was right. Optional with `stimulus` and `response`.
    confidence : column name
        The rating of each trial.
    guess : rating or list of them
        What stands for a pure guess. All other ratings count as confident.
    subject : column name
        Subject IDs.
    chance : float, default 0.5
        The proportion correct expected from guessing: one over the number of alternatives.
    stimulus, response : column name, optional
        What was shown and what was answered, coded alike. Give them if you can: accuracy then
        weights the stimuli equally and confidence is compared within each response, so that a
        response bias cannot pass for knowledge. They add ``meta_d``, which needs two stimuli.
    by : column name or list of them, optional
        Analyse each group on its own, with its own maxima.
    prior : {term: Prior}, optional
        Models of H1 that replace the rules. For ``accuracy`` and ``guessing`` they describe the
        proportion correct above chance: 0.05 for 55%.
    likelihood, against, threshold, robustness, suffix
        As in `attach`.

    Returns
    -------
    DataFrame
        The `by` columns, the effects table, `n`, `n_dropped` (subjects lacking a needed cell),
        the rule's `maximum` and `note`, then the columns that `attach` adds. Where there is no
        Bayes factor, as when that maximum is not positive, `note` says why.

    See Also
    --------
    awareness_measures : Each subject's values, and how they are computed.

    Examples
    --------
    Simulated subjects who know the answers, but whose confidence is unrelated to being right:

    >>> import bayesnull as bn
    >>> import numpy as np, pandas as pd
    >>> rng = np.random.default_rng(1)
    >>> trials = pd.DataFrame({
    ...     "id": np.repeat(range(40), 100),
    ...     "right": rng.random(4000) < 0.7,
    ...     "rating": rng.choice(["guess", "sure"], 4000),
    ... })
    >>> table = bn.awareness(
    ...     trials, correct="right", confidence="rating", guess="guess", subject="id",
    ...     prior={"accuracy": bn.HalfNormal(0.1)},
    ... )
    >>> table[["term", "evidence"]]
           term evidence
    0  accuracy       H1
    1  guessing       H1
    2     slope       H0
    3   type2_d       H0
    """
    if prior is not None and not isinstance(prior, Mapping):
        raise BayesNullError(
            "The terms differ in their units and predictions, so prior= must say which it is "
            "for, as in {'accuracy': bn.HalfNormal(0.05)}."
        )
    chance = read_chance(chance)
    trials = read_trials(data, correct, confidence, guess, subject, stimulus, response, by, chance)
    measures = subject_measures(trials, chance)
    priors = dict(prior or {})
    _refuse_percentages(priors)
    given, terms = Names(priors), measures.terms
    maxima = np.full((len(trials.groups), len(terms)), np.nan)
    reasons = np.full(maxima.shape, "", dtype=object)
    for at, term in enumerate(terms):
        if given.find(term):
            continue
        if term == "accuracy":
            reasons[:, at] = f"no B: the data cannot set H1 for accuracy, {_remedy(term)}"
        else:
            priors[term], reasons[:, at] = _rule(trials, measures, term, chance)
            maxima[:, at] = priors[term].size
    effects = across_subjects(trials, measures, chance)
    effects = replace(
        effects,
        notes=join_notes(effects.notes, np.where(np.isnan(effects.se), "", reasons.ravel())),
        details=effects.details | {"maximum": maxima.ravel()},
    )
    return attach_to_design(
        effects, priors, Settings(likelihood, against, threshold), robustness, suffix
    )


@takes_polars
def awareness_measures(
    data: pd.DataFrame,
    *,
    correct: Hashable | None = None,
    confidence: Hashable,
    guess: object,
    subject: Hashable,
    chance: float = 0.5,
    stimulus: Hashable | None = None,
    response: Hashable | None = None,
    by: ColumnNames = None,
) -> pd.DataFrame:
    """Give the measures of each subject that `awareness` tests.

    With `stimulus` and `response`, proportions correct weight the stimuli equally, and confidence
    is compared within each response. `type2_d` and `meta_d` are scaled to average zero if ratings
    are unrelated to accuracy, and to average their true values for an ideal observer. With few
    trials, one subject's value is noisy: it is their mean that is of use.

    For type 1 d′, a rate of 0 or 1 is moved in by half a trial. Without two kinds of `stimulus`,
    it is that of an unbiased observer with the same accuracy.

    `meta_d_fit` is the usual maximum-likelihood meta-d′ (Maniscalco & Lau 2012), within ±5 and
    with 0.25 added to all eight counts if one is empty. Sparse counts bias it, so it is not tested.

    Parameters
    ----------
    data, correct, confidence, guess, subject, chance, stimulus, response, by
        As in `awareness`.

    Returns
    -------
    DataFrame
        The `by` and `subject` columns, `n_trials`, `n_guesses`, `proportion_confident`, the
        proportions correct `accuracy`, `guessing` and `confident`, then `slope`, `type1_d`,
        `type2_d` and, with `stimulus`, `meta_d` and `meta_d_fit`. A measure is missing where the
        subject lacks a cell that it needs.

    Examples
    --------
    >>> import bayesnull as bn
    >>> import pandas as pd
    >>> trials = pd.DataFrame({"id": 7, "right": [1, 0, 1, 1, 1, 0], "rating": [1, 1, 2, 3, 4, 2]})
    >>> each = bn.awareness_measures(
    ...     trials, correct="right", confidence="rating", guess=1, subject="id"
    ... )
    >>> each[["id", "n_guesses", "guessing", "confident", "slope"]]
       id  n_guesses  guessing  confident  slope
    0   7          2       0.5       0.75   0.25
    """
    chance = read_chance(chance)
    trials = read_trials(data, correct, confidence, guess, subject, stimulus, response, by, chance)
    keys = trials.groups.keys.take(trials.group).reset_index(drop=True)
    keys[trials.subject.name] = trials.subject
    values = subject_measures(trials, chance).values
    if stimulus is not None:
        values = values.assign(meta_d_fit=fitted_meta_d(trials))
    return with_keys(values, keys)


def _refuse_percentages(priors: Mapping[str, Prior]) -> None:
    """Refuse H(0, 5) for 5%: on a proportion it is a hundred times too vague, and favours H0."""
    for term, prior in priors.items():
        check_prior(prior)
        if folded(term) not in ("accuracy", "guessing", "slope") or prior.quantity != "effect":
            continue
        # A column's values are not known yet.
        size = prior.mapped(lambda v: np.nan if isinstance(v, str) else np.asarray(v)).size
        rule = f"The prior of {term!r} is on a proportion, so its size must be at most 1"
        refuse(size > 1, size, rule, "Write 5% as 0.05.")


def _rule(trials: Trials, measures: Measures, term: str, chance: float) -> tuple[Prior, Texts]:
    """Give the chapter's prior for each group, missing where it has none, and a note on it.

    No rule may use the mean under test, so `guessing` cannot use overall accuracy, which holds it.
    """

    def above(floor: float, measure: str) -> Floats:
        mean = means_among(trials, measures, measure, term)
        return np.where(mean > floor + _ROUNDING, mean, np.nan)

    if term == "guessing":
        source = "confident accuracy above chance"
        prior = heuristics.confident_accuracy(above(chance, "confident"), chance)
    elif term == "slope":
        source = "accuracy above chance / proportion confident, at most 1 - chance"
        share = above(0, "proportion_confident")
        # Where guesses beat chance, the ratio can pass the slope that perfect accuracy would give.
        overall = np.minimum(above(chance, "accuracy") - chance, (1 - chance) * share)
        prior = heuristics.confidence_slope(overall, share, chance=0)
    else:
        source = "type 1 d′"
        prior = heuristics.type1_d(above(0, "type1_d"))
    lacking = f"no B: H1's maximum ({source}) is not positive or cannot be found, {_remedy(term)}"
    return prior, np.where(np.isnan(prior.size), lacking, f"H1's maximum is {source}")


def _remedy(term: str) -> str:
    return f"so give prior={{{term!r}: ...}}"
