"""What other programs call each quantity.

Headings are compared without letter case, spaces or punctuation. Each quantity lists tiers, most
specific first. The first tier that a table has is used, and two columns of one tier are ambiguous.
"""

import re
from functools import lru_cache

T_WITH_DF = re.compile(r"\s*t\s*\(\s*(?:df\s*=\s*)?(\d+\.?\d*)\s*\)\s*", re.IGNORECASE)


@lru_cache(maxsize=4096)
def key(heading: str) -> str:
    """Reduce a heading to its letters and digits, so `Std. Error` and `std.error` are one."""
    if T_WITH_DF.fullmatch(heading):
        return "t"
    letters = "".join(filter(str.isalnum, heading.casefold()))
    # emmeans names a slope after its predictor.
    return "xtrend" if heading.strip().casefold().endswith(".trend") else letters


_TIERS = {
    "term": [
        "term",
        "names | contrast | comparison",
        "predictor | predictors | variable | covariate | path | source | model term",
    ],
    "estimate": [
        "estimate",
        "coef | coeff | coefficient | coefficients | est | unstandardized | log HR | eff"
        " | Mean Difference | Mean Difference (I-J) | meandiff | Location Parameter | md[stud]"
        " | Location difference | emmean | lsmean | x.trend | dy/dx | d(lny)/d(lnx) | dy/d(lnx)"
        " | d(lny)/dx | Unstandardized B | Unstandardized Coefficients B | params"
        " | Parameter Estimate",
        "B | diff | difference | slope | md[welc] | yi",
        "beta | β | effect | predicted | value",
        "mean | M",
    ],
    "se": [
        "Std. Error Difference | SE Difference | sed[stud]",
        "SE | Std. Error | Std. Err. | Standard Error | se(coef) | log HR SE | sd_eff | mean_se"
        " | Std. Error Mean | SE B | bse | sei | std_errors | Coefficients Std. Error",
        "sed[welc] | SEM",
    ],
    "t": ["t | t value | t.ratio | t stat | t statistic | tvalues | stat[stud]", "stat[welc]"],
    "z": ["z | z value | z.ratio | z stat | z statistic | z score | Wald Z"],
    "statistic": ["statistic | stat"],
    "wald": ["Wald | Wald Statistic | Wald Chi-Square | Wald χ²"],
    "chi_square": ["Chisq | chi2 | Chi-Square | χ²"],
    "df": [
        "df | dof | degrees of freedom | df[stud]",
        "df_error | df_resid | df.residual | df[welc]",
    ],
    "p": [
        "p | p value | pval | pvalues | p_unc | Pr(>|t|) | Pr(>|z|) | P>|t| | P>|z|"
        " | Sig. (2-tailed) | Two-Sided p | PR(>F) | Pr > F | Pr > ChiSq",
        "Sig.",
    ],
    "lower": [
        "conf.low | Conf. Int. Low | [0.025 | CI2.5 | 2.5% | lower.CL | asymp.LCL | ci_low"
        " | ci_lower | mean_ci_lower | coef lower 95% | 95% CI Lower",
        "Lower | Lower Bound",
    ],
    "upper": [
        "conf.high | Conf. Int. Upp. | Cont. Int. Hi. | 0.975] | CI97.5 | 97.5% | upper.CL"
        " | asymp.UCL | ci_upp | ci_high | ci_upper | mean_ci_upper | coef upper 95%"
        " | 95% CI Upper",
        "Upper | Upper Bound",
    ],
    "null": ["null", "null.value | cmp to"],
    "n_eff": ["n_eff"],
    "ratio": [
        "odds.ratio | OR | Exp(B) | exp(coef) | HR | hazard ratio | RR | risk ratio | rate ratio"
        " | IRR | ratio"
    ],
    "response": ["prob | rate | response"],
    "f": ["F | F value | F.ratio | F statistic"],
    "sum_of_squares": ["SS | sum_sq | Sum of Squares | Type III Sum of Squares | ssr"],
    "numerator_df": ["ddof1 | DF1 | Num DF | df_num | df_diff | df_constraint"],
    "denominator_df": ["ddof2 | DF2 | Den DF | df_denom | df_resid"],
}

HEADINGS = {
    role: [[key(heading) for heading in tier.split(" | ")] for tier in tiers]
    for role, tiers in _TIERS.items()
}
