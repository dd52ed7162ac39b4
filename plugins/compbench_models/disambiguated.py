"""Equation 2 of Kartsaklis et al. (2014): replace each functor by its sense, then compose with any model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from compbench import (
    TWO_WORD_RELATIONS,
    Composer,
    Evidence,
    Expression,
    Model,
    Need,
    Observed,
    Pair,
    Phrase,
    Relation,
    Vector,
    Word,
    in_threads,
    option,
)
from compbench_models.additive import Additive
from compbench_models.inventory import Inventory, given_senses, induced_senses


@dataclass(frozen=True)
class SenseOptions(Model):
    #: `given` uses a supervised task's labels where there are any, and induces senses elsewhere.
    senses: str = option("given", choices=("given", "induced"))
    #: The most sentences clustered for one word.
    sample: int = option(1000, low=3, high=20_000)
    max_senses: int = option(10, low=1)

    def needs_with(self, inner: Need) -> Need:
        labels = Need.LABELS if self.senses == "given" else Need.NOTHING
        return inner | Need.VECTORS | Need.PHRASES | Need.SENSES | labels

    def disambiguate(self, model: Model, evidence: Evidence, min_count: int) -> Composer:
        def inventory(functor: tuple[Relation, Word]) -> Inventory | None:
            if self.senses == "given" and evidence.labelled:
                return given_senses(evidence, *functor)
            return induced_senses(evidence, *functor, min_count, self.sample, self.max_senses)

        functors = list(
            {part.link[:2] for wanted in evidence.wanted for part in wanted.parts() if _is_lexical(part)}
        )
        found = zip(functors, in_threads(inventory, functors), strict=True)
        return _Disambiguating(evidence, model, {functor: senses for functor, senses in found if senses})


@dataclass(frozen=True)
class PriorDisambiguation(SenseOptions):
    """Any model, applied after each functor is replaced by the sense that fits its argument."""

    name = "disamb"
    model: Model = Additive()  # noqa: RUF009 - frozen
    #: How often a phrase must occur to count as an example of a sense.
    min_count: int = option(5, low=1)

    @property
    def needs(self) -> Need:  # type: ignore[override]
        return self.needs_with(self.model.needs)

    @property
    def space(self) -> str:  # type: ignore[override]
        return self.model.space

    @property
    def oracle(self) -> bool:  # type: ignore[override]
        return self.model.oracle

    def composes(self, expression: Expression) -> bool:
        is_typed = all(part.relation is not Relation.UNKNOWN for part in expression.parts())
        return is_typed and self.model.composes(expression)

    def fit(self, evidence: Evidence) -> Composer:
        return self.disambiguate(self.model, evidence, self.min_count)


@dataclass(frozen=True, slots=True)
class Sense(Word):
    """A word in one of the senses that it has in one relation."""

    relation: Relation = Relation.UNKNOWN
    number: int = 0


def _is_lexical(phrase: Phrase) -> bool:
    return isinstance(phrase.functor, Word) and phrase.relation in TWO_WORD_RELATIONS


@dataclass(frozen=True)
class _SenseEvidence(Evidence):
    """To the inner model a sense is a word, with its own vector and its own share of the phrases."""

    inventories: Mapping[Sense, Inventory] = field(default_factory=dict)

    def vector(self, word: Word) -> Vector:
        return (
            self.inventories[word].vectors[word.number] if isinstance(word, Sense) else super().vector(word)
        )

    def observed(self, relation: Relation, functor: Word, min_count: int = 1) -> Observed:
        observed = super().observed(relation, functor, min_count)
        return observed.where(self._belongs(functor, relation, observed.arguments))

    def triples(self, verb: Word) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        subjects, objects, counts = super().triples(verb)
        kept = self._belongs(verb, Relation.VERB_OBJECT, objects)
        return subjects[kept], objects[kept], counts[kept]

    def _belongs(self, word: Word, relation: Relation, arguments: np.ndarray) -> np.ndarray:
        if isinstance(word, Sense) and word.relation is relation:
            return self.inventories[word].senses_of(arguments, self.word_vectors[arguments]) == word.number
        return np.ones(len(arguments), bool)


class _Disambiguating(Composer):
    def __init__(
        self, evidence: Evidence, model: Model, inventories: dict[tuple[Relation, Word], Inventory]
    ) -> None:
        super().__init__(evidence)
        self.inventories = inventories
        self.used: dict[Sense, Inventory] = {}
        self._resolved: dict[Expression, Phrase] = {}
        wanted = [self.resolved(expression) for expression in evidence.wanted]
        shared = {entry.name: getattr(evidence, entry.name) for entry in fields(Evidence)}
        self.inner = model.fit(_SenseEvidence(**shared, inventories=self.used).wanting(wanted))

    def resolved(self, expression: Any) -> Any:
        """The same tree with senses in place of its functors."""
        if isinstance(expression, Word):
            return expression
        if known := self._resolved.get(expression):
            return known
        relation, word, noun = expression.link
        functor = self.resolved(expression.functor)
        inventory = self.inventories.get((relation, word)) if _is_lexical(expression) else None
        if inventory and (number := inventory.choose(self.evidence, noun)) is not None:
            functor = Sense(word.lemma, word.pos, word.also, relation, number)
            self.used[functor] = inventory
        self._resolved[expression] = Phrase(expression.relation, functor, self.resolved(expression.argument))
        return self._resolved[expression]

    def vector(self, expression: Expression) -> Vector:
        return self.inner.vector(self.resolved(expression))

    def vectors(self, expressions: Sequence[Expression]) -> np.ndarray:
        return self.inner.vectors(list(map(self.resolved, expressions)))

    def similarities(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self.inner.similarities([(self.resolved(left), self.resolved(right)) for left, right in pairs])

    def plausibilities(self, phrases: Sequence[Phrase]) -> np.ndarray | None:
        return self.inner.plausibilities(list(map(self.resolved, phrases)))

    def backs_off(self, phrase: Phrase) -> bool:
        return self.inner.backs_off(self.resolved(phrase))

    def senses(self, relation: Relation, functor: Word) -> list[str]:
        inventory = self.inventories.get((relation, functor))
        return inventory.typical if inventory else []

    def explain(self, phrase: Phrase) -> dict[str, Any]:
        resolved = self.resolved(phrase)
        facts = {"sense chosen": resolved.functor.number + 1} if isinstance(resolved.functor, Sense) else {}
        return facts | self.inner.explain(resolved)
