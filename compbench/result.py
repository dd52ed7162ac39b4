"""The record of one model on one space and one task, and its JSON file."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from compbench.errors import CompbenchError
from compbench.scoring import formulas
from compbench.scoring.statistics import Statistic
from compbench.support.files import replacing
from compbench.task import Records, Reference

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 2
OK, SKIPPED, FAILED = "ok", "skipped", "failed"
#: The `vectors` of a model that reads none.
NO_VECTORS = "none"
#: The `system` of the reference that gives the raters' agreement; its `source` says how it was computed.
RATERS = "raters' agreement"
#: Below this share of covered items, a score says more about the vocabulary than about the model.
LOW_COVERAGE = 0.8
#: The columns of `items` that are not a task's own.
NOT_PREDICTIONS = ("text", "gold", "covered", "backed_off", "part")
_BUILT_IN_AT_FORMAT_1 = {
    *("additive", "multiplicative", "head-only", "holistic", "regression", "disamb-reg", "tbsg", "disamb"),
    *("weighted-additive", "dilation", "full-additive", "plf", "relational", "kronecker", "copy-subject"),
    *("copy-object", "frobenius", "flagship", "transformer", "predictions"),
}


@dataclass(frozen=True)
class Score:
    """A metric with its 95% interval. An undefined one has the value None, and a reason."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str = ""


@dataclass(frozen=True)
class Origin:
    """One ingredient of a result: its name, every setting's value, and hashes of what it is made of."""

    name: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    #: A hash of its content: a task's files, the corpus, the vectors, or a model's files.
    data: str = ""
    #: A hash of its plugin's source, which tells two authors' models apart. Empty for what is built in.
    source: str = ""


@dataclass(frozen=True)
class Provenance:
    """What made a result. `core`, a hash of compbench's code, and `versions` never keep results apart."""

    model: Origin = Origin()
    vectors: Origin = Origin()
    task: Origin = Origin()
    corpus: Origin = Origin()
    core: str = ""
    versions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """One row: a model's scores on a task. `docs/commands.md` describes each field."""

    #: `model` and `vectors` are the SPECs as given; `vectors` is "none" for a model that reads none.
    model: str
    vectors: str
    task: str
    status: str = OK
    reason: str = ""
    covered: int = 0
    total: int = 0
    backoffs: int = 0
    headline: str = ""
    metrics: dict[str, Score] = field(default_factory=dict)
    seed: int = 0
    oov: str = "neutral"
    holdout: str = "phrases"
    oracle: bool = False
    supervised: bool = False
    development: bool = False
    model_labelled: bool = False
    space_bound: bool = False
    citation: str = ""
    references: list[Reference] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    #: How `sweep` chose these options, if it did: `task`, `metric` and each candidate's score.
    selection: dict[str, Any] = field(default_factory=dict)
    provenance: Provenance = Provenance()
    #: A hash of the items with their gold, ratings and groups. Empty in a result stored at format 1.
    items_id: str = ""
    #: The number of groups that were resampled, and the headline's value in each resample (see `pack`).
    #: Results on the same items share their resamples, so a paired test needs no ratings.
    groups: int = 0
    resamples: str = ""
    #: The same for each further metric that has an interval.
    other_resamples: dict[str, str] = field(default_factory=dict)
    #: The headline that guessing would get.
    chance: float = 0.0
    #: Whether the model or its space has seen other text than the corpus.
    pretrained: bool = False
    #: Whether it rests on a shrunk folder's samples, and was not checked against the full build.
    thinned: bool = False
    #: The defaults of the model's options, by which a SPEC finds this row when its plugin is not loaded.
    defaults: dict[str, Any] = field(default_factory=dict)
    #: Per-item columns: `text`, `gold`, `covered`, `backed_off`, then the task's own.
    items: dict[str, list[Any]] = field(default_factory=dict)
    #: Further per-item columns, alike for all models: `frequency`, `functor`, `group`, and a file's own.
    facets: dict[str, list[str | int]] = field(default_factory=dict)
    #: How the headline follows from the items. Empty if the task wrote that statistic itself.
    formula: dict[str, str] = field(default_factory=dict)
    missing_words: list[str] = field(default_factory=list)
    #: The key of each word that the space holds only under another tag or letter case.
    substitutes: dict[str, str] = field(default_factory=dict)
    #: How the user's files were read, and what was odd about them.
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Result: {self.model} on {self.task}>"

    @property
    def score(self) -> Score:
        """The headline metric, which is undefined if the row was skipped or failed."""
        return self.metrics.get(self.headline, Score(None, reason=self.reason))

    @property
    def replicates(self) -> np.ndarray:
        """The headline's value in each resample."""
        return self.replicates_of(self.headline)

    def replicates_of(self, metric: str) -> np.ndarray:
        """The metric's value in each resample; empty if those were not stored."""
        packed = self.resamples if metric == self.headline else self.other_resamples.get(metric, "")
        differences = np.frombuffer(base64.b64decode(packed), "<f2")
        return differences.astype(np.float64) + (self.metrics.get(metric, Score(None)).value or 0)

    @property
    def has_low_coverage(self) -> bool:
        """Whether so many items are uncovered that the score should not be taken at face value."""
        return self.covered < LOW_COVERAGE * self.total

    @property
    def predictions(self) -> dict[str, np.ndarray]:
        """The task's own columns of `items`, with NaN where a value is missing."""
        own = (name for name in self.items if name not in NOT_PREDICTIONS)
        return {name: np.array(self.items[name], float) for name in own}

    @property
    def scored_rows(self) -> np.ndarray:
        """The places of the items that count: all of them or, under `--oov skip`, the covered ones."""
        return np.flatnonzero(self.items["covered"]) if self.oov == "skip" else np.arange(self.total)

    def statistic(self) -> Statistic | None:
        """The headline as a function of the items' weights, or None if the result has no `formula`."""
        if not self.formula:
            return None
        try:
            columns = formula_columns(np.array(self.items["gold"], float), self.predictions)
            return formulas.restore(self.formula, columns, self.total)
        except (ValueError, TypeError, KeyError) as error:
            raise CompbenchError(f"the result of {self.model} on {self.task} is damaged: {error}") from None

    def losses(self, statistic: Statistic) -> np.ndarray:
        """Each item's loss under this statistic of the result's items, or NaN if it does not count."""
        rows, losses = self.scored_rows, np.full(self.total, np.nan)
        if len(rows):
            losses[rows] = formulas.item_losses(formulas.narrowed(statistic, rows, self.total), len(rows))
        return losses

    def item_table(self) -> pd.DataFrame:
        """A pandas table of the items: the columns of `items` and `facets`, and the `loss` of `errors`.

        There is no `loss` without a `formula`. A summary or an unscored row raises `CompbenchError`.
        """
        import pandas as pd

        if not self.items:
            cause = self.reason or "it is a summary; run it again without --summary"
            raise CompbenchError(f"the result of {self.model} on {self.task} holds no items: {cause}")
        columns: dict[str, Any] = self.items | self.predictions
        if statistic := self.statistic():
            columns.setdefault("loss", self.losses(statistic))
        facets = {f"file {name}" if name in columns else name: cells for name, cells in self.facets.items()}
        return pd.DataFrame(columns | facets)

    def summary(self) -> Result:
        """The result without anything from the task's data, fit to be passed on."""
        numbers = {name: value for name, value in self.details.items() if isinstance(value, int | float)}
        no_words: dict[str, Any] = {"missing_words": [], "substitutes": {}, "notes": [], "warnings": []}
        return replace(self, items={}, facets={}, formula={}, details=numbers, **no_words)

    def to_json(self) -> dict[str, Any]:
        """The result as plain dictionaries and lists."""
        return {"format": FORMAT, **msgspec.to_builtins(self, enc_hook=_plain_number)}

    def write(self, path: Path) -> None:
        """Replace the file at `path` with this result."""
        stored = {"format": FORMAT} | {entry.name: getattr(self, entry.name) for entry in fields(self)}
        text = bytearray()
        msgspec.json.Encoder(enc_hook=_plain_number).encode_into(stored, text)
        text += b"\n"
        with replacing(path) as scratch:
            scratch.write_bytes(text)

    @classmethod
    def read(cls, path: Path) -> Result:
        """Open a result of this or any earlier format. Anything else raises `CompbenchError`."""
        try:
            stored = msgspec.json.decode(path.read_bytes(), type=dict)
            if not isinstance(stored.get("format"), int):
                raise ValueError("it has no format number")
            if stored["format"] > FORMAT:
                raise CompbenchError(f"{path} was written by a newer compbench; upgrade to read it")
            result = msgspec.convert(stored, cls)
            result._check(stored)
        except OSError as error:
            raise CompbenchError(f"cannot read {path}: {error.strerror}") from None
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise CompbenchError(f"{path} is not a compbench result: {error}") from None
        return _from_format_1(result) if stored["format"] == 1 else result

    def _check(self, stored: dict[str, Any]) -> None:
        # Later fields may be absent from earlier formats; those up to `provenance` never are.
        names = [entry.name for entry in fields(self)]
        if missing := set(names[: names.index("provenance") + 1]) - set(stored):
            raise ValueError(f"{min(missing)} is missing")
        if self.status not in (OK, SKIPPED, FAILED):
            raise ValueError(f"status is {self.status!r}")
        if not 0 <= self.covered <= self.total or self.groups < 0:
            raise ValueError(f"it covers {self.covered} of {self.total} items in {self.groups} groups")
        if self.metrics and self.headline not in self.metrics:
            raise ValueError(f"its headline {self.headline!r} is not among its metrics")
        for packed in (self.resamples, *self.other_resamples.values()):
            if len(packed) % 4 or len(base64.b64decode(packed, validate=True)) % 2:
                raise ValueError("resamples is cut short")
        if self.items and (len(set(map(len, self.items.values()))) > 1 or {"text", "gold"} - set(self.items)):
            raise ValueError("items needs columns of one length, with text and gold among them")
        if any(len(column) != len(self.items.get("text", ())) for column in self.facets.values()):
            raise ValueError("facets needs one value for each item")


def formula_columns(gold: np.ndarray, predictions: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """What a stored formula may name as an input: the gold, and the predictions with their gaps filled."""
    return {name: Records((), predictions).neutral(name) for name in predictions} | {"gold": gold}


def pack(replicates: np.ndarray, value: float) -> str:
    """Base64 of the resamples' differences from the value, which half precision holds to three digits."""
    with np.errstate(over="ignore", invalid="ignore"):
        return base64.b64encode((replicates - value).astype("<f2").tobytes()).decode()


def _plain_number(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"a result cannot hold a {type(value).__name__}")


def _from_format_1(result: Result) -> Result:
    """Format 1 gave built-in models a source hash too, which would set them apart from later runs.

    It had one pretrained model, and no mark for it.
    """
    model = result.provenance.model
    result = replace(result, pretrained="transformer" in (model.name, model.options.get("model")))
    wrapped = [model.options.get("model")] if model.name == "disamb" else []
    if not _BUILT_IN_AT_FORMAT_1.issuperset([model.name, *wrapped]):
        return result
    return replace(result, provenance=replace(result.provenance, model=replace(model, source="")))
