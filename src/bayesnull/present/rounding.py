"""Round numbers for print, so that none seems to contradict its verdict."""

import math

import numpy as np

from bayesnull._util.verdicts import verdict_codes

_MOST_DIGITS = 15
# B is judged just under and just over a threshold, so only a B that is on it is printed on it.
_NUDGES = np.exp([-1e-14, 1e-14])


def measurement(value: float, se: float) -> str:
    """Write an estimate or SE to two decimals, or to the SE's second digit if that is finer."""
    decade = math.floor(math.log10(se))
    if -4 <= decade < 6 and abs(value) < 1e12:
        return f"{value:z.{max(2, 1 - decade)}f}"
    if value == 0:
        return "0"
    digits = math.floor(math.log10(abs(value))) - decade + 1
    return f"{value:.{min(max(digits, 2), _MOST_DIGITS)}e}"


def constant(value: float) -> str:
    """Write a null value or threshold: as typed up to twelve digits, otherwise to six."""
    typed = f"{value:z.12g}"
    return typed if math.isclose(float(typed), value, rel_tol=1e-15) else f"{value:.6g}"


def told_apart(se: float, corrected: float) -> tuple[str, str]:
    """Write an SE and its correction, with further digits if they would look the same."""
    texts = measurement(se, se), measurement(corrected, se)
    if texts[0] != texts[1]:
        return texts
    digits = next((n for n in range(3, 6) if f"{se:.{n}g}" != f"{corrected:.{n}g}"), 6)
    return f"{se:#.{digits}g}", f"{corrected:#.{digits}g}"


def correlation(r: float) -> str:
    """Write r without its leading zero."""
    # A correlation short of 1 never prints as 1.
    digits = next((n for n in range(4, 16) if round(abs(r), n) < 1), 4) if abs(r) >= 0.99 else 2
    return f"{r:z.{digits}f}".replace("0.", ".")


def ratio(log_ratio: float, se: float = 0.1) -> str:
    """Write a ratio from its log, finely enough to show a change of one SE."""
    if abs(log_ratio) > 700:
        return "0" if log_ratio < 0 else "inf"
    value = math.exp(log_ratio)
    if not 1e-3 < value < 1e5:
        return f"{value:.2e}"
    return f"{value:.{max(2, math.ceil(-math.log10(value * min(se, 0.1)) + 0.3))}f}"


def statistic(value: float) -> str:
    """Write t or F."""
    return f"{value:z.2f}" if abs(value) < 1e6 else f"{value:.2e}"


def degrees(df: float) -> str:
    """Write df, with decimals only if it has them."""
    return f"{df:.2f}".rstrip("0").rstrip(".")


def p_value(p: float) -> str:
    """Write p, as ``.023`` or ``< .001``. It never rounds across .05."""
    if not 0.001 <= p <= 0.999:
        return "< .001" if p < 0.001 else "> .999"
    digits = 3
    while 0.049 < p < 0.05 and round(float(p), digits) >= 0.05 and digits < _MOST_DIGITS:
        digits += 1
    return f"{p:.{digits}f}".removeprefix("0")


def bayes_factor(log_bf: float, threshold: float) -> str:
    """Write B from its log, with as many digits as it takes to show its side of the thresholds."""
    if math.isinf(log_bf):
        return "0" if log_bf < 0 else "inf"
    # Rounding to two digits moves B by 5% at most, so most values need no check.
    if abs(abs(log_bf) - math.log(threshold)) > 0.1:
        return _from_log(log_bf, 0)
    for extra in range(_MOST_DIGITS + 1):
        text = _from_log(log_bf, extra)
        mantissa, _, exponent = text.partition("e")
        shown = math.log(float(mantissa)) + int(exponent or 0) * math.log(10)
        printed, true = verdict_codes(np.array([[shown], [log_bf]]), threshold * _NUDGES).tolist()
        if printed == true:
            break
    return text


def _from_log(log_bf: float, extra: int) -> str:
    decades = log_bf / math.log(10)
    exponent = math.floor(decades)
    if -3 <= exponent < 5:
        decimals = 0 if exponent >= 3 else max(2, 1 - exponent)
        return f"{math.exp(log_bf):.{decimals + extra}f}"
    mantissa, _, carry = f"{10 ** (decades - exponent):.{2 + extra}e}".partition("e")
    return f"{mantissa}e{exponent + int(carry)}"


def size(value: float, digits: int = 3) -> str:
    """Write a size of H1, avoiding an exponent for everyday magnitudes."""
    text = f"{value:.{digits}g}"
    return f"{float(text):.15g}" if 1 <= value < 1e6 else text


def region(lower: float, upper: float, own: float) -> str:
    """Write a robustness region, with enough digits to keep the prior's own size inside it."""
    for digits in range(3, _MOST_DIGITS):
        ends = size(lower, digits), size(upper, digits)
        if float(ends[0]) <= own <= float(ends[1]) and ends[0] != ends[1]:
            break
    return f"[{ends[0]}, {ends[1]}]"
