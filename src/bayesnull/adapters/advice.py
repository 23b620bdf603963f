"""What to pass in place of an object that holds no effects that we can read."""

from typing import Any

from bayesnull.errors import BayesNullError

_COUNTS = (
    "A test of counts has no estimate with an SE. Pass the table to bayesnull.contingency, "
    "a 2×2 one to bayesnull.log_odds_ratio, or one count to bayesnull.bayes_factor_binomial."
)
_RANKS = (
    "A rank or permutation test has no SE in the effect's units. Pass the data to "
    "bayesnull.rank_test for one or two samples, or else to bayesnull.ttest or bayesnull.anova."
)
_MEANS = "Pass the data to bayesnull.anova or bayesnull.contrast."
_CORRELATION = "For a correlation, pass the table of pingouin.corr, which has Spearman's too."
_GENERAL = (
    "Pass a fitted model, a test result or a DataFrame of estimates and standard errors, "
    "or add the type with bayesnull.register_adapter."
)
_BY_CLASS = frozendict(
    {
        name: advice
        for names, advice in {
            "Chi2ContingencyResult Power_divergenceResult BarnardExactResult BoschlooExactResult "
            "Proportions2indepTestResult Table": _COUNTS,
            "MannwhitneyuResult WilcoxonResult RanksumsResult KruskalResult BrunnerMunzelResult "
            "FriedmanchisquareResult MedianTestResult PageTrendTestResult PermutationTestResult "
            "RankCompareResult": _RANKS,
            # scipy gives this one class to many unrelated tests.
            "SignificanceResult": f"It holds only a statistic and p. {_CORRELATION} For a 2×2 "
            "table, use bayesnull.log_odds_ratio.",
            "AlexanderGovernResult AnovaResult MultiComparison AllPairsResults": _MEANS,
            "BootstrapResult": "It does not hold the estimate. Use "
            "bayesnull.bayes_factor(estimate, result.standard_error, prior).",
            "PredictionResults PredictionResultsBase": "Pass its .summary_frame().",
            "StratifiedTable": "Use bayesnull.bayes_factor(table.logodds_pooled, "
            "table.logodds_pooled_se, prior).",
        }.items()
        for name in names.split()
    }
)
_OTHER_TEST = (
    "Pass an estimate and its standard error to bayesnull.bayes_factor, raw data to "
    "bayesnull.ttest or bayesnull.anova, or 2×2 counts to bayesnull.log_odds_ratio."
)
_TUPLE = f"It is not the (t, p, df) of a t-test. {_OTHER_TEST}"
_BY_LIBRARY = frozendict(
    scipy=_OTHER_TEST,
    statsmodels=_OTHER_TEST,
    linearmodels="For a fit, pass pd.DataFrame({'estimate': fit.params, 'se': fit.std_errors, "
    "'df': fit.df_resid}). With clustered SEs, make df one less than the number of clusters.",
    pyfixest="For a fit, pass its table, fit.tidy().",
    lifelines="For a regression, pass its table, fit.summary.",
)


def refusal(source: Any) -> BayesNullError:
    """Give the error for an object, with the advice for its class or else for its library."""
    kinds = [(kind.__module__.partition(".")[0], kind.__name__) for kind in type(source).__mro__]
    known = [name for library, name in kinds if library in ("scipy", "statsmodels")]
    advice = [_BY_CLASS[name] for name in known if name in _BY_CLASS]
    advice += [_BY_LIBRARY[library] for library, _ in kinds if library in _BY_LIBRARY]
    advice.append(_TUPLE if isinstance(source, tuple) else _GENERAL)
    return BayesNullError(f"Cannot read effects from {type(source).__name__}. {advice[0]}")
