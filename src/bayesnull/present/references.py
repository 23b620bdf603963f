"""The works that a methods paragraph may cite."""

import re

from bayesnull.present.markup import Markup

# How each is cited, then its entry before, in and after the italics. In APA's order.
_WORKS = {
    r"Bell (and|&) McCaffrey,? \(?2002": (
        "Bell, R. M., & McCaffrey, D. F. (2002). Bias reduction in standard errors for linear "
        "regression with multi-stage samples.",
        "Survey Methodology, 28",
        "(2), 169–181.",
    ),
    r"Brunner, Dette,? (and|&) Munk,? \(?1997": (
        "Brunner, E., Dette, H., & Munk, A. (1997). Box-type approximations in nonparametric "
        "factorial designs.",
        "Journal of the American Statistical Association, 92",
        "(440), 1494–1502.",
    ),
    r"Dienes,? \(?2015": (
        "Dienes, Z. (2015). How Bayesian statistics are needed to determine whether mental states "
        "are unconscious. In M. Overgaard (Ed.),",
        "Behavioral methods in consciousness research",
        " (pp. 199–220). Oxford University Press.",
    ),
    r"Dienes (and|&) Mclatchie,? \(?2018": (
        "Dienes, Z., & Mclatchie, N. (2018). Four reasons to prefer Bayesian analyses over "
        "significance testing.",
        "Psychonomic Bulletin & Review, 25",
        "(1), 207–218.",
    ),
    r"Gallistel,? \(?2009": (
        "Gallistel, C. R. (2009). The importance of proving the null.",
        "Psychological Review, 116",
        "(2), 439–453.",
    ),
    r"Greenhouse (and|&) Geisser,? \(?1959": (
        "Greenhouse, S. W., & Geisser, S. (1959). On methods in the analysis of profile data.",
        "Psychometrika, 24",
        "(2), 95–112.",
    ),
    r"Gunel (and|&) Dickey,? \(?1974": (
        "Gunel, E., & Dickey, J. (1974). Bayes factors for independence in contingency tables.",
        "Biometrika, 61",
        "(3), 545–557.",
    ),
    r"\bLy\b[^()]*\(?2016": (
        "Ly, A., Verhagen, J., & Wagenmakers, E.-J. (2016). Harold Jeffreys's default Bayes factor "
        "hypothesis tests: Explanation, extension, and application in psychology.",
        "Journal of Mathematical Psychology, 72",
        ", 19–32.",
    ),
    r"Rouder et al\.,? \(?2009": (
        "Rouder, J. N., Speckman, P. L., Sun, D., Morey, R. D., & Iverson, G. (2009). Bayesian t "
        "tests for accepting and rejecting the null hypothesis.",
        "Psychonomic Bulletin & Review, 16",
        "(2), 225–237.",
    ),
    r"Satterthwaite,? \(?1946": (
        "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance "
        "components.",
        "Biometrics Bulletin, 2",
        "(6), 110–114.",
    ),
}


def cited_in(text: str, markup: Markup) -> list[str]:
    """Write the reference of each work that a plain text cites."""
    return [
        markup.write(t"{opening} {title:symbol}")
        + " " * end.startswith(" ")
        + markup.write(t"{end}")
        for citation, (opening, title, end) in _WORKS.items()
        if re.search(citation, text)
    ]
