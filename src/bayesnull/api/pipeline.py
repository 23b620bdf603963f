"""The one way from effects and priors to an analysis, and from that to a result table."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnull._util.checks import check_choice, checked_threshold
from bayesnull._util.columns import with_columns
from bayesnull._util.names import Names, listing
from bayesnull.api.table_correlations import check_reanalysis, correlations
from bayesnull.api.table_priors import Census, Priors, assign, bind_to_table
from bayesnull.effects import JOINT, NUMBERS, Effects
from bayesnull.engine.likelihoods import DEFAULT_LIKELIHOOD, LIKELIHOODS, LikelihoodName
from bayesnull.engine.likelihoods.base import Observed
from bayesnull.errors import BayesNullError
from bayesnull.priors import Prior
from bayesnull.priors.base import check_prior
from bayesnull.result.analysis import Analysis, Sample, analyse
from bayesnull.result.bayes_factor import BayesFactor
from bayesnull.result.bounds import check_sizes
from bayesnull.result.columns import REGION, RESULTS, result_columns, text_column
from bayesnull.result.hypotheses import DEFAULT_THRESHOLD, Assignment, Hypotheses
from bayesnull.result.layout import Layout
from bayesnull.result.naming import Naming
from bayesnull.result.recall import Recalled
from bayesnull.result.record import RECORD, grouped_by, record, unshown

RECORDED = sentinel("RECORDED")
"""A setting that the call leaves to a result table's record, or else to its default."""

_DEFAULTS = Hypotheses((), (), DEFAULT_LIKELIHOOD, DEFAULT_THRESHOLD)


@dataclass(slots=True)
class Settings:
    """The arguments that every verb takes beside the prior, checked."""

    likelihood: LikelihoodName | RECORDED = RECORDED
    against: Prior | RECORDED | None = RECORDED
    threshold: float | RECORDED = RECORDED

    def __post_init__(self) -> None:
        if self.likelihood is not RECORDED:
            check_choice(self.likelihood, "likelihood", LIKELIHOODS)
        if self.against is not RECORDED and self.against is not None:
            check_prior(self.against, "against")
        if self.threshold is not RECORDED:
            self.threshold = checked_threshold(self.threshold)

    @property
    def rivals(self) -> list[Prior]:
        """The model of H0, if the call gave one."""
        return [self.against] if isinstance(self.against, Prior) else []

    def hypotheses(
        self, h1: list[Assignment], h0: list[Assignment], recorded: Hypotheses
    ) -> Hypotheses:
        """Join the bound priors to the settings, taking from `recorded` what was left out."""
        return Hypotheses(
            h1,
            recorded.h0 if self.against is RECORDED else h0,
            recorded.likelihood if self.likelihood is RECORDED else self.likelihood,
            recorded.threshold if self.threshold is RECORDED else self.threshold,
        )


def weigh(
    observed: Observed,
    layout: Layout,
    prior: Prior,
    settings: Settings,
    likelihood: str = DEFAULT_LIKELIHOOD,
    scale: str | None = None,
) -> BayesFactor:
    """Test numbers that have been laid out as rows. `likelihood` is the default for their kind."""
    defaults = Hypotheses((), (), likelihood, DEFAULT_THRESHOLD)
    h0 = [Assignment(layout.bind(each)) for each in settings.rivals]
    hypotheses = settings.hypotheses([Assignment(layout.bind(prior))], h0, defaults)
    sample = Sample(observed, Naming(layout.rows, layout.labels), {"scale": scale} if scale else {})
    return BayesFactor._of(analyse(sample, hypotheses), layout)


def analyse_effects(
    effects: Effects,
    prior: Priors | None,
    settings: Settings,
    recalled: Recalled | None = None,
    whole: Census | None = None,
    keep: bool = False,
) -> Analysis:
    """Test every effect. With `keep`, the analysis outlives changes to the source."""
    recorded, counts = (recalled.hypotheses, recalled.counts) if recalled else (_DEFAULTS, None)
    h1 = list(recorded.h1) if prior is None else assign(prior, effects, whole)
    h0 = [Assignment(bind_to_table(each, effects)) for each in settings.rivals]
    numbers = {
        role: getattr(effects, role) for role in ("estimate", "se", "t", *NUMBERS[2:], *JOINT)
    }
    observed = {
        role: _compact(values, keep)
        for role, values in (counts or numbers).items()
        if values is not None
    }
    hypotheses = settings.hypotheses(h1, h0, recorded)
    if not counts:
        observed |= correlations(effects, h1)
    elif "r" in counts:
        check_reanalysis(effects, hypotheses)
    naming = _naming(effects) if keep else Naming(len(effects), effects.index)
    remarks = {name: copy(text) for name, text in effects.remarks().items()}
    sample = Sample(observed, naming, remarks)
    check_sizes(sample, hypotheses)
    return analyse(sample, hypotheses)


def with_results(
    effects: Effects, analysis: Analysis, robustness: bool, suffix: str
) -> pd.DataFrame:
    """Add an analysis and its record to the table of its effects."""
    groups = grouped_by([] if effects.keys is None else effects.keys.columns.tolist())

    def results(note: str, *fields: Any) -> dict[str, Any]:
        columns = result_columns(analysis, robustness)
        columns[RECORD] = text_column(record(analysis, groups, *fields), len(effects))
        return {(note if name == "note" else name) + suffix: v for name, v in columns.items()}

    if (table := effects.source) is None:
        return effects.to_frame(results("note"))
    note = "bayesnull_note" if Names(table.columns).find("note" + suffix) else "note"
    names = [name + suffix for name in (*RESULTS, *(REGION if robustness else ()), note, RECORD)]
    if taken := [name for name in names if name in table]:
        raise BayesNullError(
            f"The table already has {listing(taken)}, and nothing is overwritten. "
            "Pass suffix=, such as suffix='_2', to add a second set of results."
        )
    shown = "estimate", "se", "df", *(() if effects.f is None else JOINT)
    if absent := [role for role in shown if role not in table.columns]:
        table = with_columns(table, {role: effects.per_row(role) for role in absent})
    added = results(note, *unshown(analysis, table, effects.term))
    # pandas copies an array that it is given, but not a Series.
    return with_columns(
        table, {name: pd.Series(v, index=table.index, copy=False) for name, v in added.items()}
    )


def attach_to_design(
    effects: Effects, prior: Priors | None, settings: Settings, robustness: bool, suffix: str
) -> pd.DataFrame:
    """Give a design's table, with Bayes factors if there is a prior."""
    check_suffix(suffix)
    if prior is None:
        if settings.rivals:
            raise BayesNullError("against= is compared with a model of H1. Give prior= too.")
        return effects.table
    return with_results(effects, analyse_effects(effects, prior, settings), robustness, suffix)


def check_suffix(suffix: object) -> None:
    """Refuse a suffix that cannot end a column's name."""
    if not isinstance(suffix, str):
        raise BayesNullError(f"suffix must be text, such as '_2', not {suffix!r}.")


def _naming(effects: Effects) -> Naming:
    """Label a table's rows by its index, and a model's by its terms."""
    terms, keys = effects.term.copy(deep=True), effects.keys
    index = terms.to_flat_index().rename(None) if effects.source is None else effects.source.index
    if keys is None or keys.columns.empty or (terms.is_unique and len(terms) != 1):
        return Naming(len(terms), index.copy(), terms)
    full = Naming(len(terms), index.copy(), pd.MultiIndex.from_frame(keys.assign(term=terms.array)))
    # A lone row is still picked by its term, but a sentence must say whose it is.
    return replace(full.of_row(0), terms=terms) if len(terms) == 1 else full


def _compact(values: Any, keep: bool) -> Any:
    """Turn a broadcast constant back into one number, which the engine handles faster."""
    if not np.ndim(values):
        return np.float64(values)
    if len(values) and values.strides == (0,):
        return values[0]
    return np.array(values) if keep else values
