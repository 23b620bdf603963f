"""Fitted models and test results of statsmodels."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from bayesnull.adapters.counts import read_counts
from bayesnull.adapters.statsmodels import comparisons
from bayesnull.adapters.statsmodels.degrees import degrees_of_freedom
from bayesnull.adapters.statsmodels.design import null_space
from bayesnull.adapters.statsmodels.inference import check_fit, check_unpenalized
from bayesnull.adapters.statsmodels.models import read_fit, read_margins, refuse_unfitted
from bayesnull.effects import Effects

__all__ = ["ADAPTERS", "check_fit", "check_unpenalized", "degrees_of_freedom", "null_space"]

ADAPTERS: dict[str, Callable[[Any], pd.DataFrame | Effects]] = {
    "statsmodels.ResultsWrapper": read_fit,
    "statsmodels.Results": read_fit,
    "statsmodels.Model": refuse_unfitted,
    "statsmodels.Summary": refuse_unfitted,
    "statsmodels.SimpleTable": refuse_unfitted,
    "statsmodels.DiscreteMargins": read_margins,
    "statsmodels.GEEMargins": read_margins,
    "statsmodels.ContrastResults": comparisons.read_contrast,
    "statsmodels.MultiCompResult": comparisons.read_pairwise,
    "statsmodels.TukeyHSDResults": comparisons.read_tukey,
    "statsmodels.CompareMeans": comparisons.read_two_means,
    "statsmodels.DescrStatsW": comparisons.read_mean,
    # The counts as given, since Table2x2 shifts zeros silently.
    "statsmodels.Table2x2": lambda table: read_counts(table.table_orig),
    "statsmodels.CombineResults": lambda result: result.summary_frame(),
    "statsmodels.WaldTestResults": lambda result: result.table,
    "statsmodels.AnovaResults": lambda result: result.anova_table,
}
