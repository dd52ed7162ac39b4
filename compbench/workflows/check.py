"""The contract that every model keeps, as checks that run."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from itertools import product
from typing import Any, cast

import numpy as np

from compbench.errors import CompbenchError, CompbenchWarning, UndeclaredNeed, Unsuitable
from compbench.evidence import Evidence, Need
from compbench.model import Can, Composer, Model
from compbench.phrase import Expression, Phrase, Relation, Sentence, Word
from compbench.phrase_parsing import parse_phrase
from compbench.result import FAILED, OK, SKIPPED
from compbench.running.bench import Bench, label
from compbench.running.episodes import can_compose, fit
from compbench.sentence import Token, make_sentence
from compbench.support.failures import describe_error
from compbench.support.files import Paths
from compbench.support.parallel import repeatable_algebra
from compbench.workflows.toy_corpus import toy_corpus

#: A rule, its verdict, and what went wrong.
Finding = tuple[str, str, str]
_SHAPES = (
    "{n}-n",
    "{j}-j",
    "{v}-v",
    "{j}-j {n}-n",
    "{v}-v {n}-n",
    "{m}-n {v}-v",
    "{m}-n {n}-n",
    "{v}-v {j}-j {n}-n",
    "{m}-n {v}-v {n}-n",
    "{j}-j {m}-n {v}-v {j}-j {n}-n",
    "{v} {n}",
)
#: Each token of a sentence, with its tag, its head and its label.
_SENTENCE = (
    "the DET 2 det, {j} ADJ 2 amod, {m} NOUN 5 nsubj, does AUX 5 aux, not PART 5 neg, {v} VERB 5 ROOT, "
    "{n} NOUN 5 dobj, with ADP 5 prep, {m} NOUN 7 pobj"
)
_KNOWN = ("loud play band piano", "rough play team rugby", "cold catch heron eel", "late board driver tram")
_PARTLY_KNOWN = ("zzyzx zzyzx band piano", "loud play zzyzx zzyzx")
_UNKNOWN = ("zzyzx xyzzy qqqq zzqq",)


def check(model: Any, plugin: Paths = ()) -> None:
    """Raise AssertionError unless the model (a SPEC, a `Model` or a function) keeps the contract."""
    faults = [
        f"{name}: {rule}: {fault}"
        for name, findings in check_models(model, plugin)
        for rule, verdict, fault in findings
        if verdict != OK
    ]
    if faults:
        raise AssertionError("\n".join(faults))


def check_models(models: Any, plugins: Paths) -> Iterator[tuple[str, list[Finding]]]:
    """Each model's name, with its verdict on each rule."""
    bench = Bench(toy_corpus(), plugins)
    for given, model in bench.models(models):
        with warnings.catch_warnings(action="ignore", category=CompbenchWarning), redirect_stdout(sys.stderr):
            findings = list(_Trial(bench, given, model).findings())
        yield label(given), findings


@dataclass
class _Trial:
    bench: Bench
    given: Any
    model: Model

    def findings(self) -> Iterator[Finding]:
        rules: dict[str, Callable[[], str | None]] = {
            "finite vectors of one shape, with inputs left untouched": self.composes,
            "same seed, same result": self.repeats,
            "no dependence on item order": self.ignores_order,
            "honest needs": self.reads_its_needs,
            "unknown words": self.admits_unknown_words,
        }
        for number, (rule, test) in enumerate(rules.items()):
            try:
                fault = test()
            except Unsuitable as error:
                yield rule, SKIPPED, str(error)
                return
            except UndeclaredNeed as error:
                rule, fault = "honest needs", str(error)
            except Exception as error:
                fault = describe_error(error)
                fault += "; the model must not write to its inputs" if "read-only" in fault else ""
            yield rule, FAILED if fault else OK, fault or ""
            if fault and number == 0:
                return

    def examples(self, rows: Sequence[str] = _KNOWN) -> list[Expression]:
        slots = [dict(zip("jvmn", row.split(), strict=True)) for row in rows]
        made: list[Expression] = [
            parse_phrase(shape.format(**words)) for shape, words in product(_SHAPES, slots)
        ]
        clauses = [
            (parse_phrase("{v}-v {n}-n".format(**words)), parse_phrase(f"{words['m']}-n")) for words in slots
        ]
        made += [Phrase(Relation.RELATIVE_CLAUSE, *clause) for clause in clauses]
        made += [_sentence(words, target) for words in slots for target in (None, 2)]
        evidence = self.bench.evidence(self.model)
        return [expression for expression in made if can_compose(self.model, evidence, expression)]

    def outputs(self, expressions: Sequence[Expression], model: Model | None = None) -> list[np.ndarray]:
        """The expressions' vectors, the similarity of every two, and the phrases' plausibilities.

        Whatever the model cannot do gives an empty array.
        """
        with repeatable_algebra():
            composer = fit(model or self.model, self.bench.evidence(self.model), expressions)
            vectors = square = np.zeros((len(expressions), 0))
            own = None
            if composer.can & (Can.VECTORS | Can.COMPARE):
                similarities = composer.similarities([(a, b) for a in expressions for b in expressions])
                square = np.reshape(similarities, (len(expressions), -1))
            if Can.SCORE in composer.can:
                phrases = [cast(Phrase, each) for each in expressions if not isinstance(each, Word)]
                own = composer.plausibilities(phrases)
            if Can.VECTORS in composer.can:
                vectors = composer.vectors(expressions)
            return [vectors, square, np.zeros(0) if own is None else np.asarray(own)]

    def composes(self) -> str | None:
        if not (examples := self.examples()):
            return "it composes no kind of word or phrase"
        vectors, similarities, own = self.outputs(examples)
        if np.isinf(similarities).any():
            return "a similarity is infinite"
        if not vectors.size:
            answers = np.append(similarities, own)
            return "every answer is NaN" if np.isnan(answers).all() else None
        phrases = [not isinstance(example, Word) for example in examples]
        return (
            None if vectors[phrases].any() or not any(phrases) else "every phrase is uncovered or all zeros"
        )

    def repeats(self) -> str | None:
        first = self.outputs(self.examples())
        if not _same(first, self.outputs(self.examples())):
            return "two fits differ; draw random numbers from evidence.random(...)"
        if isinstance(self.given, str) and not _same(first, self._outputs_in_another_process()):
            return "another process gives other results; do not rely on hash() or on the order of a set"
        return None

    def _outputs_in_another_process(self) -> list[np.ndarray]:
        command = [sys.executable, "-m", __name__, self.given, *self.bench.registry.files]
        done = subprocess.run(
            command, capture_output=True, check=True, env=os.environ | {"PYTHONHASHSEED": "random"}
        )
        return list(map(np.array, json.loads(done.stdout.splitlines()[-1])))

    def ignores_order(self) -> str | None:
        vectors, similarities, own = self.outputs(self.examples()[::-1])
        same = _same(self.outputs(self.examples()), [vectors[::-1], similarities[::-1, ::-1], own[::-1]])
        return None if same else "reversing the items changes the results"

    def reads_its_needs(self) -> str | None:
        for need in self.model.needs & ~Need.LABELS:
            try:
                self.outputs(self.examples(), _without(self.model, need))
            except CompbenchError:
                continue
            return f"it declares Need.{need.name} but never reads it"
        return None

    def admits_unknown_words(self) -> str | None:
        self.outputs(self.examples(_PARTLY_KNOWN))
        vectors, *_ = self.outputs(self.examples(_UNKNOWN))
        if Need.VECTORS in self.model.needs and vectors.any():
            return "it makes up a vector for words that it does not know; raise Uncovered"
        return None


def _sentence(words: dict[str, str], target: int | None) -> Sentence:
    """`target` is the place of the marked token."""
    text, tokens = "", []
    for form, tag, head, link in map(str.split, _SENTENCE.format(**words).split(", ")):
        tokens.append(Token((len(text), len(text) + len(form)), form, tag, int(head), link))
        text += f"{form} "
    return make_sentence(text.strip(), tokens, None if target is None else tokens[target].span)


def _same(first: Sequence[np.ndarray], second: Sequence[np.ndarray]) -> bool:
    return all(np.allclose(a, b, 1e-4, 1e-6, equal_nan=True) for a, b in zip(first, second, strict=True))


def _without(model: Model, need: Need) -> Model:
    class Narrowed(Model):
        name, needs, oracle = model.name, model.needs & ~need, model.oracle
        can, reads_trees = model.can, model.reads_trees

        def fit(self, evidence: Evidence) -> Composer:
            return model.fit(evidence)

    return Narrowed()


if __name__ == "__main__":
    _bench = Bench(toy_corpus(), sys.argv[2:])
    _trial = _Trial(_bench, sys.argv[1], _bench.model(sys.argv[1]))
    print("\n" + json.dumps([output.tolist() for output in _trial.outputs(_trial.examples())]))
