"""What a corpus says, in one vector space: all that a model may learn from."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from functools import cached_property
from typing import Self

import numpy as np

from compbench.bags import Bags
from compbench.corpus.folder import CONTEXTS, COUNTS, SENSE_INDEX, SENSE_SENTENCES, SENSES, TRIPLES, Corpus
from compbench.corpus.table import CountTable, key_ids
from compbench.errors import Uncovered, UndeclaredNeed
from compbench.held_out import HeldOut
from compbench.phrase import PROPN, Expression, Phrase, Relation, Sentence, Word
from compbench.support.files import seed_from
from compbench.vectors.geometry import Vector
from compbench.vectors.space import Space


class Need(Flag):
    """What a model reads. The core checks that it exists, and withholds whatever is not declared.

    Join several with `|`, as in `needs = Need.VECTORS | Need.PHRASES`.
    """

    NOTHING = 0
    #: Word vectors, and holistic vectors in the same space.
    VECTORS = auto()
    #: Skip-gram's context vectors.
    CONTEXT_VECTORS = auto()
    #: Counts and context words of two-word phrases and of triples.
    PHRASES = auto()
    #: A sample of each word's sentences, as bags of words.
    SENSES = auto()
    #: A task's sense labels. Where a task has any, the result is marked as supervised.
    LABELS = auto()


@dataclass(frozen=True)
class Observed:
    """The phrases of one functor: each argument's word id, how often it occurs, and its context words."""

    arguments: np.ndarray
    counts: np.ndarray
    contexts: Bags

    def __len__(self) -> int:
        return len(self.arguments)

    def where(self, wanted: np.ndarray) -> Observed:
        """The phrases that this mask marks."""
        rows = np.flatnonzero(wanted)
        return Observed(self.arguments[rows], self.counts[rows], self.contexts.take(rows))


@dataclass(frozen=True)
class Evidence:
    """A model's only view of the corpus and the vector space, with the test phrases held out.

    A method that reads something outside the model's `needs` raises `UndeclaredNeed`. Arrays are read-only.
    Word ids run from the commonest word to the rarest. In `Model.fit`:

        for relation, functor in evidence.wanted_functors:
            seen = evidence.observed(relation, functor, min_count=5)
            arguments, phrases = evidence.word_vectors[seen.arguments], evidence.embed(seen.contexts)
    """

    _corpus: Corpus
    _space: Space | None
    seed: int = 0
    _needs: Need = ~Need.NOTHING
    _held_out: HeldOut = field(default_factory=HeldOut)
    #: What the composer will be asked for. Train only what these need.
    wanted: Sequence[Expression] = ()
    _labels: Mapping[Phrase, str] = field(default_factory=dict)
    #: The parts that have been read, through this evidence or any that was made from it.
    _parts_read: set[str] = field(default_factory=set)

    @property
    def labelled(self) -> Collection[Phrase]:
        """The phrases that a supervised task offers to train on; empty in any other task."""
        return self._labels.keys()

    def labelled_with(self, relation: Relation, functor: Word) -> Sequence[Phrase]:
        """Those of `labelled` in this relation whose functor has this word's lemma."""
        return self._labelled_by_functor.get((relation, functor.lemma), ())

    @cached_property
    def _labelled_by_functor(self) -> dict[tuple[Relation, str], list[Phrase]]:
        found: dict[tuple[Relation, str], list[Phrase]] = {}
        for phrase in self._labels:
            relation, functor, _ = phrase.link
            found.setdefault((relation, functor.lemma), []).append(phrase)
        return found

    @property
    def labels(self) -> Mapping[Phrase, str]:
        """The sense of the functor in each labelled phrase."""
        self._declared(Need.LABELS)
        return self._labels

    def wanting(self, wanted: Sequence[Expression]) -> Self:
        """The same evidence, for an inner model that must compose other expressions."""
        return replace(self, wanted=wanted)

    def narrowed(
        self, needs: Need, tested: Iterable[Expression], holdout: str, seed: int, labels: Mapping[Phrase, str]
    ) -> Self:
        """The evidence for one fit: only these needs, and none of the tested phrases. It never shows more."""
        held_out = self._held_out
        if holdout != "none" and needs & (Need.PHRASES | Need.SENSES):
            held_out = held_out.adding(tested, self._corpus.lexicon, holdout == "arguments")
        return replace(self, seed=seed, _needs=self._needs & needs, _held_out=held_out, _labels=labels)

    @property
    def has_parses(self) -> bool:
        """Whether the corpus was parsed, and so has phrases."""
        return self._corpus.has_parses

    @property
    def has_read_thinned(self) -> bool:
        """Whether anything read through this evidence was a shrunk folder's sample."""
        return not self._parts_read.isdisjoint(self._corpus.thinned_parts)

    @cached_property
    def wanted_functors(self) -> list[tuple[Relation, Word]]:
        """Each word that takes an argument in a wanted phrase, with the relation."""
        return list(dict.fromkeys(part.link[:2] for wanted in self.wanted for part in wanted.parts()))

    def random(self, *names: object) -> np.random.Generator:
        """A generator that depends on the seed and the names alone, so that words' fits are independent."""
        return np.random.default_rng(seed_from(self.seed, *map(str, names)))

    def vector(self, word: Word) -> Vector:
        """The word's vector. Raises `Uncovered` if the space lacks it or holds only zeros."""
        if (known := self._vectors.get(word)) is not None:
            return known
        vector = self._space_for(Need.VECTORS).vector(word)
        if vector is None or not vector.any():
            raise Uncovered(word.lemma)
        self._vectors[word] = vector
        return vector

    @cached_property
    def _vectors(self) -> dict[Word, Vector]:
        return {}

    def key(self, word: Word) -> str | None:
        """The key under which the space holds this word, or None."""
        return self._space_for(Need.VECTORS).key(word)

    def known_nodes(self, sentence: Sentence) -> list[int]:
        """The places in `sentence.nodes` of the words that the space has or, with no space, the corpus.

        Without a parser, a word in lower case is unknown if it is found only as a name, like `der_PROPN`.
        """
        space, known = self._space or Space(self._corpus, self._corpus.lexicon, {}), []
        for place, node in enumerate(sentence.nodes):
            if (key := space.key(node.word)) is None:
                continue
            if self._space and ((vector := space.vector(node.word)) is None or not vector.any()):
                continue
            is_lookalike = key.endswith(PROPN) and sentence.text[node.span[0]].islower()
            if sentence.parsed or not is_lookalike:
                known.append(place)
        return known

    @property
    def keys(self) -> Sequence[str]:
        """The space's keys in their stored order or, if there is no space, the corpus's."""
        return (self._space or self._corpus).lexicon.keys

    @property
    def key_vectors(self) -> np.ndarray:
        """A row for each of `keys`."""
        return self._space_for(Need.VECTORS).arrays["vectors"]

    def is_substitute(self, word: Word) -> bool:
        """Whether the space holds the word only under another tag, or in another letter case."""
        return self._space_for(Need.VECTORS).is_substitute(word)

    def word_id(self, word: Word) -> int | None:
        """The word's place in `words`, or None if the corpus lacks it."""
        return self._corpus.lexicon.find(word)

    @property
    def words(self) -> Sequence[Word]:
        """The corpus's words by id, commonest first."""
        return self._corpus.words

    @property
    def word_counts(self) -> np.ndarray:
        """How often each word id occurs."""
        return self._corpus.counts

    @property
    def word_vectors(self) -> np.ndarray:
        """A row for each word id, zero where the space lacks the word."""
        return self._space_for(Need.VECTORS).by_word_id

    @property
    def context_vectors(self) -> np.ndarray:
        """Skip-gram's context vector of each word id."""
        return self._space_for(Need.CONTEXT_VECTORS).arrays["contexts"]

    def commonest(self, pos: str, count: int) -> np.ndarray:
        """The ids of the commonest words with this tag."""
        return np.flatnonzero(self._corpus.tags == pos)[:count]

    def embed(self, contexts: Bags) -> np.ndarray:
        """The holistic vector of each bag of context words, in the words' own space."""
        return self._space_for(Need.VECTORS).embed(contexts)

    def observed(self, relation: Relation, functor: Word, min_count: int = 1) -> Observed:
        """The functor's phrases seen `min_count` times that are not held out; none for an unknown word."""
        functor_id = self.word_id(functor)
        rows = self._table(Need.PHRASES, relation).under(functor_id)
        observed = Observed(key_ids(rows.keys, 1), rows.counts, rows.bags)
        return observed.where(
            (rows.counts >= min_count) & self._held_out.allows(relation, functor_id, observed.arguments)
        )

    def holistic(self, phrases: Sequence[Phrase]) -> np.ndarray:
        """The observed vector of each two-word phrase; zero if it is held out or was never seen."""
        return self.embed(self.occurrences(phrases).contexts)

    def occurrences(self, phrases: Sequence[Phrase]) -> Observed:
        """One row for each two-word phrase, with a count of zero if it is held out or was never seen."""
        arguments, counts, bags = [], [], [Bags(np.zeros(0, np.int32), np.zeros(1, np.int64))]
        for relation, functor, argument in (phrase.link for phrase in phrases):
            functor_id, argument_id = self.word_id(functor), self.word_id(argument)
            rows = self._table(Need.PHRASES, relation).under(functor_id)
            ids = key_ids(rows.keys, 1)
            allowed = self._held_out.allows(relation, functor_id, ids)
            row = rows.take(np.flatnonzero((ids == argument_id) & allowed))
            arguments.append(-1 if argument_id is None else argument_id)
            counts.append(row.counts.sum())
            bags.append(Bags(row.bags.values, row.bags.offsets[[0, -1]]))
        return Observed(np.array(arguments), np.array(counts), Bags.join(bags))

    def pair_counts(self, relation: Relation) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The functor ids, argument ids and counts of all the relation's phrases that are not held out."""
        self._declared(Need.PHRASES)
        if relation is Relation.OTHER:
            return np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.int32)
        self._parts_read.add(COUNTS)
        functors, arguments, counts = self._corpus.pair_counts(relation)
        kept = self._held_out.allows(relation, functors, arguments)
        return functors[kept], arguments[kept], counts[kept]

    def commonest_phrases(self, relation: Relation, count: int) -> list[Phrase]:
        """The relation's commonest phrases that are not held out, commonest first."""
        functors, arguments, counts = self.pair_counts(relation)
        rows = np.argsort(-counts, kind="stable")[:count]
        return [Phrase(relation, self.words[functors[row]], self.words[arguments[row]]) for row in rows]

    def triples(self, verb: Word) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The subject ids, object ids and counts of the verb's transitive uses with no held-out part."""
        verb_id = self.word_id(verb)
        rows = self._table(Need.PHRASES, TRIPLES).under(verb_id)
        subjects, objects = key_ids(rows.keys, 1), key_ids(rows.keys, 2)
        kept = self._held_out.allows(Relation.SUBJECT_VERB, verb_id, subjects)
        kept &= self._held_out.allows(Relation.VERB_OBJECT, verb_id, objects)
        return subjects[kept], objects[kept], rows.counts[kept]

    def sense_contexts(self, word: Word) -> Bags:
        """The other content words of a sample of the sentences in which the word occurs.

        A bag has no word order, so any sentence that holds both words of a held-out phrase is left out.
        """
        word_id = self.word_id(word)
        numbers = self._table(Need.SENSES, SENSE_INDEX).under(word_id).bags.values
        pool = self._table(Need.SENSES, SENSE_SENTENCES)
        sentences = pool.bags.take(np.searchsorted(pool.keys, numbers.astype(np.int64)))
        sentences = self._held_out.allowed_sentences(sentences)
        return sentences.keep(sentences.values != word_id)

    def _declared(self, need: Need) -> None:
        if need not in self._needs:
            raise UndeclaredNeed(
                f"the model reads what it does not declare: add Need.{need.name} to its needs"
            )

    def _space_for(self, need: Need) -> Space:
        self._declared(need)
        if self._space is None:
            raise UndeclaredNeed("there are no word vectors, since the model declares no Need.VECTORS")
        return self._space

    def _table(self, need: Need, name: str) -> CountTable:
        self._declared(need)
        if name == Relation.OTHER:  # The corpus counts no such phrases.
            return self._corpus.table(TRIPLES).under(None)
        self._parts_read.add(SENSES if need is Need.SENSES else COUNTS if name == TRIPLES else CONTEXTS)
        return self._corpus.table(name)
