"""How literal a compound is: the cosine of its composed and its observed vector, against people's ratings."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from compbench import (
    TWO_WORD_RELATIONS,
    About,
    Can,
    Composer,
    Episode,
    Evidence,
    Item,
    Phrase,
    Records,
    Statistic,
    paired_cosines,
    parse_phrase,
    spearman,
)
from compbench_tasks import downloads
from compbench_tasks.own_file import OwnFileTask, file_option
from compbench_tasks.published import PublishedTask
from compbench_tasks.ranking import in_one_space


@dataclass(frozen=True)
class Compositionality(OwnFileTask, PublishedTask):
    """A compound that the corpus never has in its relation has no observed vector, and is not covered."""

    space_bound = True
    takes = Can.VECTORS
    type: str = file_option(TWO_WORD_RELATIONS)
    phrase: str = file_option()
    score: str = file_option()
    unrated: str = file_option(("skip",))

    def files(self) -> list[Path]:
        return [Path(self.file)] if self.file else super().files()

    def episodes(self, evidence: Evidence) -> list[Episode]:
        from compbench import read_rated_phrases

        if not self.file:
            return super().episodes(evidence)
        return [Episode(read_rated_phrases(Path(self.file), self.flag, **self.file_options()))]

    def predict(self, composer: Composer, episode: Episode, evidence: Evidence) -> dict[str, np.ndarray]:
        phrases = [
            phrase for item in episode.items for phrase in item.expressions if isinstance(phrase, Phrase)
        ]
        return {
            "cosine": paired_cosines(*in_one_space(composer.vectors(phrases), evidence.holistic(phrases)))
        }

    def metrics(self, records: Records) -> dict[str, Statistic | float]:
        return {"spearman": spearman(records.neutral("cosine"), records.gold)}


def _read_reddy(lines: list[str]) -> list[Item]:
    mean_column = lines[0].split("\t")[1].split().index("Cpd_mean")
    rows = (line.split("\t") for line in lines[1:])
    return [
        Item((parse_phrase(text, "noun-noun"),), float(numbers.split()[mean_column]))
        for text, numbers in rows
    ]


TASKS = [
    Compositionality(
        About("reddy2011", "Compositionality of noun compounds", "Reddy, McCarthy & Manandhar 2011"),
        downloads.REDDY2011,
        _read_reddy,
    )
]
