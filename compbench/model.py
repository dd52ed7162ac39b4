"""What a composition model is: options, a `fit`, and the composer that `fit` returns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from compbench.binary_tree import binary_tree
from compbench.errors import CompbenchError, Uncovered, warn
from compbench.evidence import Evidence, Need
from compbench.options import Configurable
from compbench.phrase import Expression, Phrase, Relation, Sentence, Word
from compbench.support.numbering import numbered, renumbered
from compbench.vectors.geometry import Vector, cosines

Pair = tuple[Expression, Expression]
_VECTORS_AT_ONCE = 40_000


class Can(Flag):
    """What a model can do. A task that can use none of it is skipped. Join several with `|`."""

    #: Give a vector for an expression: `Composer.vectors`.
    VECTORS = auto()
    #: Say how alike two expressions are: `Composer.similarities`.
    COMPARE = auto()
    #: Say how plausible one expression is: `Composer.plausibilities`.
    SCORE = auto()


@dataclass(frozen=True)
class Model(Configurable):
    """A way of composing. Subclass this as a frozen dataclass; its fields are the model's options.

        @dataclass(frozen=True)
        class Weighted(Model):
            name = "weighted"
            weight: float = option(0.4, low=0, high=1)

            def fit(self, evidence):
                return Pointwise(evidence, lambda u, v: self.weight * u + (1 - self.weight) * v)

    A plugin's rows are computed anew in each run. Set `cacheable = True` to have them cached, if they depend
    only on the options, the evidence, `files()`, and the plugin's own code with what it imports as it loads.
    """

    #: Its name in a SPEC.
    name: ClassVar[str]
    #: What it reads from the evidence.
    needs: ClassVar[Need] = Need.VECTORS
    #: What its composer can do.
    can: ClassVar[Can] = Can.VECTORS | Can.COMPARE
    #: A model that has seen other text than the corpus is marked, since nothing can be held out of it.
    pretrained: ClassVar[bool] = False
    #: The installed packages whose versions its results record, and its cached rows depend on.
    libraries: ClassVar[tuple[str, ...]] = ()
    #: The relations that it composes.
    relations: ClassVar[tuple[Relation, ...]] = tuple(Relation)
    #: Whether it takes each `Sentence` whole, with its roles and its unknown words. Otherwise a model that
    #: needs vectors or phrases is given a `Phrase` of the sentence's known words in its place.
    reads_trees: ClassVar[bool] = False
    #: The vector space used when the user names none.
    space: ClassVar[str] = "lmi"
    #: An oracle sees the held-out phrases, so it is shown but never ranked.
    oracle: ClassVar[bool] = False

    def composes(self, expression: Expression) -> bool:
        """A task is skipped unless the model composes all of its expressions.

        For a sentence, it is asked about what the model would be given: see `reads_trees`.
        """
        return all(part.relation in self.relations for part in expression.parts())

    def files(self) -> list[Path]:
        """The files or folders that the model reads, such as weights, besides any that its options name.

        Results record a hash of their content, and the cache is keyed on it.
        """
        return []

    def resolved(self) -> dict[str, Any]:
        """What any open-ended options come to, as plain data: a branch's commit, or a default's real value.

        Results record these in place of the options as given, and the cache is keyed on them. It is called
        for every row, even a cached one, so keep it quick. Raise `Unsuitable` to skip the row.
        """
        return {}

    def fit(self, evidence: Evidence) -> Composer:
        """Learn what `evidence.wanted` needs, and return a new composer. It is called once an episode.

        Raise `Unsuitable` to skip the row with a reason. Any other exception fails this row alone.
        """
        raise NotImplementedError(f"{type(self).__name__} must define fit(self, evidence)")


class Composer:
    """A fitted model. Most need only `combine`; raise `Uncovered` where there is no answer."""

    #: What a task may ask of it. The core sets this after `fit`.
    can = Model.can

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence

    def combine(self, phrase: Phrase) -> Vector:
        """The phrase's vector. Call `self.vector` on its parts, and trees compose recursively.

        Raise `Uncovered`, or return zeros, where there is no answer.
        """
        raise NotImplementedError(f"{type(self).__name__} must define combine(self, phrase)")

    def vector(self, expression: Expression) -> Vector:
        """A word's vector from the space, or a phrase's from `combine`. May raise `Uncovered`.

        A `Sentence` comes here only if the model reads text or sets `reads_trees`. Unless this method is
        overridden, it is then composed as a binary tree of its content words.
        """
        if isinstance(expression, Sentence):
            return self.vector(binary_tree(expression))
        return self.evidence.vector(expression) if isinstance(expression, Word) else self.combine(expression)

    def vectors(self, expressions: Sequence[Expression]) -> np.ndarray:
        """One row for each expression, all zeros where it is not covered. Override it to work in batches.

        Raises ValueError if the vectors differ in length or are not finite.
        """
        matrix, shapes = np.zeros((len(expressions), 1), np.float32), set[tuple[int, ...]]()
        for row, expression in enumerate(expressions):
            try:
                vector = np.asarray(self.vector(expression))
            except Uncovered:
                continue
            if vector.shape not in shapes:
                shapes.add(vector.shape)
                if len(shapes) > 1 or vector.ndim != 1:
                    raise ValueError(
                        f"vectors must be one-dimensional and of one length, not {sorted(shapes)}"
                    )
                matrix = np.zeros((len(expressions), len(vector)), np.float32)
            matrix[row] = vector
        if not np.isfinite(matrix).all():
            raise ValueError(
                f"the vector of '{expressions[int(np.isfinite(matrix).all(1).argmin())]}' is not finite"
            )
        return matrix

    def similarities(self, pairs: Sequence[Pair]) -> np.ndarray:
        """The cosine of each pair, NaN where it is not covered. Override it to use another measure."""
        expressions, places = numbered(chain.from_iterable(pairs))
        values, places = np.empty(len(pairs)), places.reshape(len(pairs), 2)
        step = _VECTORS_AT_ONCE // 2 if len(expressions) > _VECTORS_AT_ONCE else max(1, len(pairs))
        for start in range(0, len(pairs), step):
            used, rows = renumbered(expressions, places[start : start + step])
            vectors = np.asarray(self.vectors(used))
            if vectors.ndim != 2 or len(vectors) != len(used):
                raise ValueError(f"there must be a vector for each expression, not shape {vectors.shape}")
            values[start : start + step] = cosines(vectors, vectors, rows[:, 0], rows[:, 1])
        return values

    def plausibilities(self, phrases: Sequence[Phrase]) -> np.ndarray | None:
        """The model's own score of how acceptable each phrase is, or None if it has no such score.

        Higher means more acceptable, and NaN means not covered. Only the order of the scores matters.
        A model that reads text or sets `reads_trees` is given sentences here too.
        """
        return None

    def backs_off(self, phrase: Phrase) -> bool:
        """Whether too few examples made the model fall back on something simpler at this phrase's top."""
        return False

    def senses(self, relation: Relation, functor: Word) -> list[str]:
        """A description of each sense that the model tells apart, for `compbench explain` to show."""
        return []

    def explain(self, phrase: Phrase) -> dict[str, Any]:
        """Facts for `compbench explain` to show."""
        return {}


class Pointwise(Composer):
    """Composes every phrase with one function of its functor's and its argument's vector.

    The function returns a one-dimensional array. A phrase is not covered if one of its words is missing.
    """

    def __init__(self, evidence: Evidence, function: Callable[[Vector, Vector], Vector]) -> None:
        super().__init__(evidence)
        self.function, self.order_checked = function, False

    def combine(self, phrase: Phrase) -> Vector:
        functor, argument = self.vector(phrase.functor), self.vector(phrase.argument)
        vector = self.function(functor, argument)
        if np.ndim(vector) == 0:
            raise CompbenchError(
                f"the function gave {vector!r}, not a one-dimensional vector; a helper's name starts with _"
            )
        if phrase.relation is Relation.UNKNOWN and not self.order_checked:
            self.order_checked = True
            if not np.allclose(vector, self.function(argument, functor), equal_nan=True):
                message = "untyped phrases take their first word as the functor; if it is not, add :type="
                message += " (for sentences, :parser=)"
                warn(message)
        return vector


def model_from(function: Callable[[Vector, Vector], Vector], name: str = "") -> type[Model]:
    """Make a model of `function(functor, argument)`, named after the function by default."""
    members = {
        "name": name or getattr(function, "__name__", type(function).__name__).replace("_", "-"),
        "fit": lambda self, evidence: Pointwise(evidence, function),
        "function": staticmethod(function),
        "__doc__": function.__doc__ or "",
        "__module__": getattr(function, "__module__", None) or "__main__",
    }
    return type("FunctionModel", (Model,), members)
