"""A functor's senses, and which of them each argument selects."""

from dataclasses import dataclass

import numpy as np

from compbench import Evidence, Relation, Uncovered, Word, unit
from compbench_models.senses import centroids_of, cluster_contexts, nearest
from compbench_models.training_phrases import MIN_EXAMPLES, training_phrases


@dataclass(frozen=True)
class Inventory:
    #: One vector a sense: the centroid of its contexts, as long as the word's own vector.
    vectors: np.ndarray
    #: Each cluster's centroid at unit length, and the sense that it was merged into.
    centroids: np.ndarray
    sense_of_cluster: np.ndarray
    #: The labelled sense of argument ids, which overrides the centroids.
    labelled: dict[int | None, int]
    #: Each sense's commonest arguments, for people to read.
    typical: list[str]

    def senses_of(self, arguments: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        senses = self.sense_of_cluster[nearest(self.centroids, vectors)]
        if self.labelled:
            senses[:] = [self.labelled.get(*pair) for pair in zip(arguments.tolist(), senses, strict=True)]
        return senses

    def choose(self, evidence: Evidence, argument: Word) -> int | None:
        try:
            vector = evidence.vector(argument)
        except Uncovered:
            return None
        return int(self.senses_of(np.array([evidence.word_id(argument)]), vector[None])[0])


def induced_senses(
    evidence: Evidence, relation: Relation, functor: Word, min_count: int, sample: int, max_senses: int
) -> Inventory | None:
    """None where the word has too few contexts or phrases to tell any senses apart."""
    sentences = evidence.sense_contexts(functor)
    drawn = np.sort(evidence.random("senses", functor).permutation(len(sentences))[:sample])
    contexts = sentences.take(drawn).means(evidence.word_vectors)
    contexts = contexts[contexts.any(1)]
    phrases = training_phrases(evidence, relation, functor, min_count)
    phrases = phrases.where(evidence.word_vectors[phrases.arguments].any(1))
    if min(len(contexts), len(phrases)) < MIN_EXAMPLES:
        return None
    clusters = cluster_contexts(contexts, max_senses)
    centroids = unit(centroids_of(contexts, clusters))
    assigned = nearest(centroids, evidence.word_vectors[phrases.arguments])
    examples = np.bincount(assigned, minlength=len(centroids))
    merged = np.where(examples < MIN_EXAMPLES, examples.argmax(), np.arange(len(centroids)))
    sense_of_cluster = np.unique(merged, return_inverse=True)[1]
    by_count = np.argsort(-phrases.counts, kind="stable")
    arguments, senses = phrases.arguments[by_count], sense_of_cluster[assigned[by_count]]
    typical = [_listed(evidence, arguments[senses == sense]) for sense in range(sense_of_cluster.max() + 1)]
    vectors = _as_long_as(evidence, functor, centroids_of(contexts, sense_of_cluster[clusters]))
    return Inventory(vectors, centroids, sense_of_cluster, {}, typical)


def given_senses(evidence: Evidence, relation: Relation, functor: Word) -> Inventory | None:
    """The task's senses. A sense's vector is the centroid of the contexts of its training phrases."""
    labels = {phrase.link[2]: evidence.labels[phrase] for phrase in evidence.labelled_with(relation, functor)}
    names = sorted(set(labels.values()))
    labelled = {evidence.word_id(argument): names.index(name) for argument, name in labels.items()}
    phrases = training_phrases(evidence, relation, functor, 1)
    if not len(phrases):
        return None
    senses = np.array([labelled[argument] for argument in phrases.arguments.tolist()])
    contexts = phrases.contexts.means(evidence.word_vectors)
    members = [contexts[senses == sense] for sense in range(len(names))]
    centroids = np.array([(rows if len(rows) else contexts).mean(0) for rows in members])
    return Inventory(
        _as_long_as(evidence, functor, centroids), unit(centroids), np.arange(len(names)), labelled, names
    )


def _as_long_as(evidence: Evidence, word: Word, vectors: np.ndarray) -> np.ndarray:
    return unit(vectors) * (np.linalg.norm(evidence.word_vectors[evidence.word_id(word)]) or np.float32(1))


def _listed(evidence: Evidence, arguments: np.ndarray) -> str:
    return (
        ", ".join(evidence.words[argument].lemma for argument in arguments[:8])
        + f" ({len(arguments)} in all)"
    )
