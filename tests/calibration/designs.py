"""Simulated studies in which H0 is true, analysed from raw data with the default settings."""

import numpy as np
import pandas as pd

import bayesnull as bn

A_B = {"arm": {0: 1, 1: -1}}
RISE = {"time": {1: 1, 0: -1}}
PRIOR = bn.HalfNormal(2)


def groups(rng, studies, sizes, sds, noise=None):
    """Give each study one row per subject, in arms of these sizes and SDs."""
    arm = np.repeat(np.arange(len(sizes)), sizes)
    y = (noise or rng.standard_normal)((studies, len(arm))) * np.take(sds, arm)
    study = np.arange(studies).repeat(len(arm))
    return pd.DataFrame({"study": study, "arm": np.tile(arm, studies), "y": y.ravel()})


def repeated(rng, studies, sizes, sds):
    """Measure each subject three times, with a covariance that is far from spherical."""
    people = groups(rng, studies, sizes, sds)
    sd = np.take(sds, people["arm"])[:, None]
    y = people[["y"]].to_numpy() * [1, 2, 1] + rng.normal(0, sd * [0.3, 1.5, 0.1])
    long = people.loc[people.index.repeat(3)].reset_index(names="id")
    return long.assign(time=np.tile([0, 1, 2], len(people)), y=y.ravel())


def ttest(data, prior=PRIOR, **design):
    return bn.ttest(data, "y", prior, by="study", robustness=False, **design)["log_bf10"].to_numpy()


def contrast(data, weights, **design):
    design = {"dv": "y", "between": "arm", "by": "study", "robustness": False} | design
    return bn.contrast(data, weights, PRIOR, **design)["log_bf10"].to_numpy()


def two_groups(data, prior=PRIOR):
    return ttest(data, prior, between="arm", levels=(0, 1))


def skewed(rng):
    return lambda shape: rng.exponential(size=shape) - 1


def one_small_sample(rng, studies):
    return ttest(groups(rng, studies, [4], [1]))


def one_skewed_sample(rng, studies):
    # A long right tail makes large negative t common, so this is the harder direction.
    return ttest(groups(rng, studies, [20], [1], skewed(rng)), bn.HalfNormal(-0.5))


def small_noisy_group(rng, studies):
    return two_groups(groups(rng, studies, [4, 30], [3, 1]))


def equal_groups_unequal_variances(rng, studies):
    return two_groups(groups(rng, studies, [5, 5], [3, 0.5]))


def unequal_skewed_groups(rng, studies):
    return two_groups(groups(rng, studies, [30, 10], [1, 1], skewed(rng)), bn.HalfNormal(1))


def standardized_welch(rng, studies):
    return two_groups(groups(rng, studies, [6, 30], [3, 1]), bn.JZS())


def pairs(rng, studies):
    return ttest(repeated(rng, studies, [6], [1]), within="time", subject="id", levels=(1, 0))


def unbalanced_contrast(rng, studies):
    return contrast(groups(rng, studies, [10, 50], [3, 1]), A_B)


def contrast_beside_a_quiet_group(rng, studies):
    return contrast(groups(rng, studies, [6, 6, 40], [3, 3, 0.5]), A_B)


def one_group_against_two(rng, studies):
    return contrast(groups(rng, studies, [6, 6, 6], [3, 1, 1]), {"arm": {0: 1, 1: -0.5, 2: -0.5}})


def mixed_interaction(rng, studies):
    data = repeated(rng, studies, [5, 20], [2, 0.7])
    return contrast(data, A_B | RISE, within="time", subject="id")


def mixed_trend(rng, studies):
    data = repeated(rng, studies, [5, 20], [6, 2])
    return contrast(data, {"time": "linear"}, within="time", subject="id")


def binomial_counts(rng, studies):
    trials = rng.integers(1, 60, studies)
    hits = rng.binomial(trials, 0.25)
    return bn.bayes_factor_binomial(hits, trials, bn.Uniform(0, 0.75), null=0.25).log_bf10


def common_rate(rng, studies):
    # Few sets of counts are possible, and each is weighed once.
    hits = np.sort(rng.binomial(5, rng.random((studies, 1)), (studies, 3)), axis=1)
    distinct, which = np.unique(hits, axis=0, return_inverse=True)
    return np.array([bn.homogeneity(counts, 5).log_bf10 for counts in distinct])[which]


ROUTES = {
    "ttest: one sample of 4": one_small_sample,
    "ttest: groups of 4 and 30, SDs 3 and 1": small_noisy_group,
    "ttest: groups of 5 and 5, SDs 3 and 0.5": equal_groups_unequal_variances,
    "ttest: exponential groups of 30 and 10": unequal_skewed_groups,
    "ttest: JZS, groups of 6 and 30, SDs 3 and 1": standardized_welch,
    "ttest: 6 pairs": pairs,
    "contrast: groups of 10 and 50, SDs 3 and 1": unbalanced_contrast,
    "contrast: two noisy groups beside a large quiet one": contrast_beside_a_quiet_group,
    "contrast: one noisy group against two": one_group_against_two,
    "contrast: interaction, groups of 5 and 20, non-spherical": mixed_interaction,
    "contrast: trend averaged over groups of 5 and 20": mixed_trend,
    "bayes_factor_binomial: 1 to 59 trials, chance 0.25": binomial_counts,
    "homogeneity: 3 subjects of 5 trials, any common rate": common_rate,
}

BEYOND_THE_MODEL = {"ttest: one exponential sample of 20": one_skewed_sample}
"""The t-test's own p is too small here, so B passes 100 too often. The t-test guide says so."""
