"""The headings that each program writes, by what their columns hold. This file is only data.

Headings are separated by " | ", and compared without letter case, spaces or punctuation. One
between slashes is a pattern for what is left. " > " starts a tier of less certain headings.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    """One program's vocabulary."""

    headings: dict[str, str]
    marks: tuple[str, ...] = ()
    """If given, the entry applies only to a table with all of these, and outranks the others.

    A heading that such an entry sets `aside` loses the roles that other programs give it.
    """
    z_tests: bool = False
    """Whether a table with these marks has no error df."""


_PREFIX = "(a|adj|adjusted|unadj|unadjusted|crude|pooled|sub|s)?"
_SUFFIX = r"(adj|adjusted|crude|est|estimate|\d\dci)?"
_LEVEL = r"(\d\d)?(ci|cl|conf|confint|confidenceinterval)?(\d\d)?"
_LIMIT = r"(ci|cl|bound|limit)?(\d\d)?(ci)?"

RATIOS = {
    "log odds ratio": f"/{_PREFIX}(or|oddsratios?){_SUFFIX}/",
    "log hazard ratio": f"/{_PREFIX}(hr|hazardratios?|hazratio){_SUFFIX}/",
    "log risk ratio": f"/{_PREFIX}(rr|riskratios?|relativerisk){_SUFFIX}/",
    "log ratio": f"/{_PREFIX}(irr|rrr|(incidence)?rateratios?|prevalenceratio|ratio){_SUFFIX}/"
    " | /exp(b|beta|coef|est|estimate)/ | fold change",
}
"""The headings of ratios, by the scale of their logs."""

RATIO_WORD = "(?<![A-Za-z])a?(OR|HR|RR|IRR)(?![A-Za-z])"
"""What marks any other heading as that of a ratio."""

GUESSES = "beta | β | effect | predicted | value | mean | M"
"""Headings that often hold something other than the effect."""

PROGRAMS = {
    "papers": Program(
        {
            "term": "term > names | contrast | comparison"
            " > predictor | predictors | variable | covariate | path | source | model term"
            " > study | study name | study id | trial | author | authors | gene | gene id",
            "block": "outcome | response | dv | dependent variable | model | exposure | method"
            " | study | sample | group | subgroup | condition",
            "estimate": "estimate > coef | coeff | coefficient | coefficients | est"
            " | /(log|ln)(or|hr|rr|irr|(odds|hazard|risk|rate)ratio)/ | Mean Difference"
            " | estimates | point estimate > B | diff | difference | slope | MD | WMD | AME"
            " | log2FC | log odds > beta | β | effect | predicted | value > mean | M",
            "effect_size": "SMD | ES | effect size | /(cohens?|hedges{0,2})?[dg]/"
            " | Std diff in means | est.std | Std_Coefficient",
            "se": "SE Difference | SE diff | SE of diff | Std Err Dif"
            " > SE | Std. Error | Std. Err. | Standard Error | SE B | /se(log|ln)(or|hr|rr)/"
            " | /(log|ln)(or|hr|rr)se/ | SE Coef"
            " | /(robust|bootstrap|jackknife|linearized|deltamethod|oim)(se|stderr|stderror)/"
            " > SEM",
            "t": "t | t value | tval | t stat | t statistic | t score | t test | t obs",
            "z": "z | z value | zval | z stat | z statistic | z score | Wald Z",
            "statistic": "statistic | stat",
            "wald": "Wald | Wald Statistic | Wald Chi-Square | Wald χ²",
            "chi_square": "Chisq | chi2 | Chi-Square | χ²",
            "f": "F | F value | F.ratio | F statistic",
            "df": "df | dof | ddf | degrees of freedom | dfe"
            " | /(error|err|den|denom|denominator|res|resid|residual)df/"
            " | /df(error|err|den|denom|denominator|res|resid|residual)/",
            "other_df": r"/(?!(df|dof)(1|n|num|model|m|effect|null|constraint|diff)$)"
            r"(?!(num|numerator|model|n|p|e?c)df$)(d?ddof2|d?df.*|dof.*|.*(df|dof)2?|.*freedom.*|nu)/"
            " | ddl | gl | fg",
            "p": "p | p value | pval > Sig. | /two(tailed|sided)p(value)?/",
            "lower": f"/{_LEVEL}(lower|lcl){_LIMIT}/ | /{_LEVEL}ll(ci)?/ | ci_low | ci_lo | ci.lb",
            "upper": f"/{_LEVEL}(upper|ucl){_LIMIT}/ | /{_LEVEL}ul(ci)?/ | ci_high | ci_hi | ci.ub",
            "null": "null",
            "n_eff": "n_eff",
            "ratio": " | ".join(RATIOS.values()),
            "summary": r"/.*(mean|average).*|m\d?/"
            " | /(cohens?|hedges)?[dg]|(std|stand).*(beta|estimate)/",
            "aside": "note | notes | sig | stars | signif | alternative | n | nobs | scale | SD"
            " | log_ratio",
            "comparator": "control | reference | comparator | baseline | versus | vs | to",
        }
    ),
    "two groups' means": Program({"aside": "B | SE B"}, marks=("SE A", "SE B")),
    "broom": Program(
        {"lower": "conf.low", "upper": "conf.high", "null": " > null.value", "block": "y.level"}
    ),
    "summary.lm": Program({"p": "Pr(>|t|) | Pr(>|z|) | Pr(>F)"}),
    "emmeans": Program(
        {
            "estimate": " > emmean | lsmean | x.trend",
            "grid": "emmean | lsmean | x.trend",
            "t": "t.ratio",
            "z": "z.ratio",
            "lower": "asymp.LCL",
            "upper": "asymp.UCL",
            "response": "prob | rate | response",
        }
    ),
    "easystats": Program({"term": " > > Parameter"}),
    "modelbased": Program({"first": "Level1", "second": "Level2"}, marks=("Level1", "Level2")),
    "rstatix": Program(
        {"first": "group1", "second": "group2", "block": ".y."},
        marks=("group1", "group2", "estimate1", "estimate2"),
    ),
    "statsmodels": Program(
        {
            "estimate": " > eff | params | meandiff | dy/dx | d(lny)/d(lnx) | dy/d(lnx)"
            " | d(lny)/dx",
            "se": " > bse | sd_eff | mean_se | std_errors",
            "t": "tvalues",
            "p": "pvalues | P>|t| | P>|z|",
            "lower": "Conf. Int. Low | [0.025 | mean_ci_lower",
            "upper": "Conf. Int. Upp. | Cont. Int. Hi. | 0.975] | ci_upp | mean_ci_upper",
        }
    ),
    "statsmodels' Tukey": Program(
        {"first": "group2", "second": "group1"}, marks=("group1", "group2", "meandiff")
    ),
    "pingouin": Program({"p": "p_unc", "lower": "CI2.5", "upper": "CI97.5"}),
    "pingouin's pairs": Program(
        {
            "first": "A",
            "second": "B",
            "estimate": "diff",
            "aside": "Paired | Parametric | p_adjust",
        },
        marks=("A", "B"),
    ),
    "pyfixest": Program({"term": " > > > Coefficient", "lower": "2.5%", "upper": "97.5%"}),
    "lifelines": Program(
        {
            "se": " > se(coef)",
            "lower": "coef lower 95%",
            "upper": "coef upper 95%",
            "null": " > cmp to",
        }
    ),
    "SPSS": Program(
        {
            "estimate": " > Mean Difference (I-J) | Unstandardized B"
            " | Unstandardized Coefficients B",
            "se": "Std. Error Difference > Std. Error Mean | Coefficients Std. Error",
            "p": "Sig. (2-tailed) | Two-Sided p",
            "first": "(I) x",
            "second": "(J) x",
        }
    ),
    "JASP": Program(
        {
            "estimate": " > Unstandardized | Location Parameter | Location difference",
            "first": "Measure 1",
            "second": "Measure 2",
            "post_hoc": "/p(tukey|bonf|bonferroni|holm|scheffe|sidak)/",
        }
    ),
    "jamovi": Program(
        {
            "estimate": " > md[stud] > md[welc]",
            "se": "sed[stud] > > sed[welc]",
            "t": "stat[stud] > stat[welc]",
            "df": "df[stud] > df[welc]",
            "p": "p[stud] > p[welc]",
            "first": "var1[stud]",
            "second": "var2[stud]",
        }
    ),
    "SAS": Program(
        {
            "term": " > > Effect",
            "estimate": " > Parameter Estimate",
            "p": "Probt | Probz | Pr>F | Pr>ChiSq | ProbChiSq",
            "wald": "WaldChiSq",
            "level": r"Level1 | /classval\d/",
        }
    ),
    "JMP": Program({"post_hoc": "Std Err Dif"}),
    "EViews": Program({"p": "Prob."}, marks=("t-Statistic", "Prob.")),
    "Stata": Program(
        {"estimate": "Observed Coef. | Observed coefficient"}, marks=("Bootstrap Std. Err.",)
    ),
    "Stata's interval": Program(
        {"lower": "[95% conf.", "upper": "interval]"}, marks=("[95% conf.", "interval]")
    ),
    "lavaan": Program(
        {"left": "lhs", "relation": "op", "right": "rhs"}, marks=("lhs", "op", "rhs")
    ),
    "semopy": Program(
        {"left": "lval", "relation": "op", "right": "rval"}, marks=("lval", "op", "rval")
    ),
    "MplusAutomation": Program(
        {"left": "paramHeader", "right": "param"}, marks=("paramHeader", "param")
    ),
    "mice": Program({"variance": "t", "aside": "t | b | m"}, marks=("ubar", "b", "t")),
    "clubSandwich": Program(
        {"term": "Coef", "aside": "Coef", "df": "df_Satt", "p": "p_Satt | p-val (Satt)"},
        marks=("Coef", "df_Satt"),
    ),
    "regsave": Program({"term": " > > var"}),
    "parmest": Program(
        {"term": "parm", "block": "eq | idstr", "lower": r"/min\d\d/", "upper": r"/max\d\d/"},
        marks=("parm", "estimate"),
    ),
    "metafor": Program({"term": " > > > slab", "estimate": " > > yi", "se": " > sei"}),
    "escalc": Program({"estimate": "yi", "variance": "vi"}, marks=("yi", "vi")),
    "meta": Program(
        {"term": "studlab", "estimate": "TE", "se": "seTE", "first": "treat1", "second": "treat2"},
        marks=("TE", "seTE"),
        z_tests=True,
    ),
    "DESeq2": Program(
        {"estimate": "log2FoldChange", "se": "lfcSE"},
        marks=("log2FoldChange", "lfcSE"),
        z_tests=True,
    ),
    "limma": Program({"estimate": "logFC", "lower": "CI.L", "upper": "CI.R"}, marks=("logFC",)),
    "GWAS": Program(
        {
            "term": " > > SNP | rsid | rsids | MarkerName | MarkerID > variant_id | SNPID",
            "se": " > sebeta",
            "p": "P_BOLT_LMM",
            "aside": r"/a[012]|allele[012]|(effect|other)allele|ref|alt|n?ea|direction/",
        }
    ),
    "METAL": Program({"aside": "HetDf"}, marks=("HetDf",)),
    "SAIGE": Program({"aside": "Tstat | var"}, marks=("Tstat", "var", "Allele2")),
    "PLINK 2, REGENIE": Program({"term": "ID", "block": "TEST"}, marks=("CHROM", "ID")),
}
