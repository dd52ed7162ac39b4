"""The supervised experiment of Kartsaklis, Kalchbrenner & Sadrzadeh (2014)."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from compbench import (
    About,
    Composer,
    Episode,
    Evidence,
    Expression,
    Item,
    Phrase,
    Records,
    option,
)
from compbench_tasks.own_file import OwnFileTask, file_option
from compbench_tasks.published import KARTSAKLIS
from compbench_tasks.ranking import RankingTask, item_scores, rank_columns

FOLDS = 4
_HERE = Path(__file__).parent


@dataclass(frozen=True)
class VerbSense(RankingTask, OwnFileTask):
    """Each observed phrase ranks the composed vectors of all phrases, all made by its own fold's fit."""

    min_count: int = option(5, low=1)
    #: Above 0, only senses with this many phrases are kept, and only verbs with two such senses.
    min_phrases: int = option(0, low=0)
    #: The labels that ship with the task.
    table: Path = _HERE / "verb_senses.tsv"
    verb: str = file_option()
    object: str = file_option()
    sense: str = file_option()

    def files(self) -> list[Path]:
        return [Path(self.file) if self.file else self.table]

    def labels(self, cells: dict | None = None) -> dict[Phrase, str]:
        """The sense of each phrase in the file."""
        from compbench import read_verb_senses

        (path,) = self.files()
        return read_verb_senses(path, self.flag, cells, quiet=not self.file, **self.file_options())

    def episodes(self, evidence: Evidence) -> list[Episode]:
        cells: dict = {}
        labels = self.labels(cells)
        observed = evidence.occurrences(list(labels))
        usable = (observed.counts >= self.min_count) & evidence.embed(observed.contexts).any(1)
        labels = {phrase: sense for (phrase, sense), kept in zip(labels.items(), usable, strict=True) if kept}
        if self.min_phrases:
            labels = _in_large_senses(labels, self.min_phrases)
        # Dealing out phrases that are sorted by sense stratifies the folds.
        dealt = sorted(labels, key=lambda p: (p.head.lemma, labels[p], evidence.random("fold", p).random()))
        # The phrases of one verb share its fit, so they are resampled together.
        items = [Item((phrase,), group=phrase.head.lemma, cells=cells.get(phrase, ())) for phrase in dealt]
        return [Episode(items[fold::FOLDS], dealt, labels) for fold in range(FOLDS)]

    def predict(self, composer: Composer, episode: Episode, evidence: Evidence) -> dict[str, np.ndarray]:
        candidates = list(episode.labels)
        rows: dict[Expression, int] = {phrase: row for row, phrase in enumerate(candidates)}
        correct = np.array([rows[item.expressions[0]] for item in episode.items])
        return rank_columns(
            evidence.holistic([candidates[row] for row in correct]), composer.vectors(candidates), correct
        )

    def details(self, records: Records) -> dict[str, Any]:
        verbs, owners = np.unique([item.group for item in records.items], return_inverse=True)
        means = {
            name: np.bincount(owners, own) / np.bincount(owners) for name, own in item_scores(records).items()
        }
        by_verb = {
            verb: {name: round(float(own[place]), 4) for name, own in means.items()}
            for place, verb in enumerate(verbs.tolist())
        }
        tested = {item.expressions[0] for item in records.items}
        return {
            "verbs": by_verb,
            "left_out": [str(phrase) for phrase in self.labels() if phrase not in tested],
        }


def _in_large_senses(labels: dict[Phrase, str], least: int) -> dict[Phrase, str]:
    sizes = Counter((phrase.head.lemma, sense) for phrase, sense in labels.items())
    large = Counter(verb for (verb, _), size in sizes.items() if size >= least)
    return {
        phrase: sense
        for phrase, sense in labels.items()
        if sizes[phrase.head.lemma, sense] >= least and large[phrase.head.lemma] > 1
    }


TASKS = [
    VerbSense(
        About(
            "verb-sense",
            "Ranking the phrases of ambiguous verbs, in four folds",
            f"after {KARTSAKLIS}",
            "MIT",
            model_labelled=True,
        )
    ),
    VerbSense(
        About(
            "semcor-senses",
            "As verb-sense, with the WordNet senses that people gave in SemCor",
            "Miller, Leacock, Tengi & Bunker 1993",
            "WordNet licence",
        ),
        table=_HERE / "semcor_senses.tsv",
    ),
]
