"""Real inputs for the benchmarks of models."""

import numpy as np

from benchmarks.harness import Inputs
from compbench import Evidence, Item, Relation, Word
from compbench.model import Model
from compbench.running.bench import Bench


def evidence_for(inputs: Inputs, model: Model, vectors: str | None = None) -> Evidence:
    return Bench(inputs.corpus).evidence(model, vectors)


def commonest_functors(evidence: Evidence, relation: Relation) -> list[Word]:
    functors, _, counts = evidence.pair_counts(relation)
    uses = np.bincount(functors, counts)
    return [evidence.words[number] for number in np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]]


def items_of(*tasks: str) -> list[Item]:
    bench = Bench()
    episodes = (
        episode for task in tasks for episode in bench.task(task).episodes(Evidence(bench.corpus, None))
    )
    return [item for episode in episodes for item in episode.items]
