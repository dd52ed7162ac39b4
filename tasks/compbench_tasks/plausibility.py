"""The plausibility family: telling acceptable phrases and triples from deviant ones."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, LiteralString

import numpy as np

from compbench import (
    NOUN,
    PHRASE_TYPES,
    VERB,
    About,
    Composer,
    DataFile,
    Episode,
    Evidence,
    Item,
    Phrase,
    Records,
    Reference,
    Relation,
    Statistic,
    Word,
    auc,
    parse_phrase,
    spearman,
    welch_p,
    welch_t,
)
from compbench_tasks import downloads
from compbench_tasks.own_file import OwnFileTask, file_option
from compbench_tasks.plausibility_index import index_used, plausibility_columns
from compbench_tasks.published import PublishedTask, term

#: On a scale from 0 to 1.
ACCEPTABLE, DEVIANT = 0.8, 0.2
#: Density looks for neighbours among this many of the commonest nouns.
NEIGHBOURS = 8000


@dataclass(frozen=True)
class Plausibility(OwnFileTask, PublishedTask):
    """Scores each phrase by the model's own score or the cosine index, and by its neighbours' density."""

    #: The type of the phrases in the published data, and in a user's file unless `type` names another.
    #: Only a field of type `str` is an option, and this one must not be.
    default_type: LiteralString = "adjective-noun"
    type: str = file_option(PHRASE_TYPES)
    phrase: str = file_option()
    label: str = file_option()
    #: The class that 1, yes and true stand for.
    yes: str = file_option(("acceptable", "deviant"))

    def files(self) -> list[Path]:
        return [Path(self.file)] if self.file else super().files()

    def episodes(self, evidence: Evidence) -> list[Episode]:
        from compbench import read_acceptability

        if self.file:
            options = {"type": self.default_type} | self.file_options()
            items = read_acceptability(Path(self.file), self.flag, **options)
        else:
            items = self.read(self.data.lines())
        # Phrases of one adjective or verb rise and fall together, so they are resampled together.
        return [Episode([item._replace(group=_phrase(item).functor.head.lemma) for item in items])]

    def predict(self, composer: Composer, episode: Episode, evidence: Evidence) -> dict[str, np.ndarray]:
        nouns = [evidence.words[noun] for noun in evidence.commonest(NOUN, NEIGHBOURS)]
        return plausibility_columns(composer, list(map(_phrase, episode.items)), nouns)

    def metrics(self, records: Records) -> dict[str, Statistic | float]:
        acceptable, deviant = _classes(records)
        metrics: dict[str, Statistic | float] = {}
        for index, scores in records.columns.items():
            filled, known = records.neutral(index), np.isfinite(scores)
            metrics[f"{_prefix(index)}spearman"] = spearman(filled, records.gold)
            metrics[f"{_prefix(index)}auc"] = auc(filled, acceptable, deviant)
            if index != "plausibility":
                metrics[f"{index}_t"] = welch_t(scores, acceptable & known, deviant & known)
                metrics[f"{index}_p"] = welch_p(scores, acceptable & known, deviant & known)
        return metrics

    def details(self, records: Records) -> dict[str, Any]:
        acceptable, deviant = _classes(records)
        return {"acceptable": int(acceptable.sum()), "deviant": int(deviant.sum()), **index_used(records)}


@dataclass(frozen=True)
class TriplePlausibility(Plausibility):
    """Two classes, so the headline is the area under the ROC curve. There is no density index."""

    def predict(self, composer: Composer, episode: Episode, evidence: Evidence) -> dict[str, np.ndarray]:
        return plausibility_columns(composer, list(map(_phrase, episode.items)))

    def metrics(self, records: Records) -> dict[str, Statistic | float]:
        return {
            f"{_prefix(index)}auc": auc(records.neutral(index), *_classes(records))
            for index in records.columns
        }

    def chance(self, records: Records) -> float:
        return 0.5


def _prefix(index: str) -> str:
    """The headline's metrics have plain names, whichever index it comes from."""
    return "" if index == "plausibility" else f"{index}_"


def _classes(records: Records) -> tuple[np.ndarray, np.ndarray]:
    gold = records.gold.round(9)
    return gold >= ACCEPTABLE, gold <= DEVIANT


def _phrase(item: Item) -> Phrase:
    (phrase,) = item.expressions
    assert isinstance(phrase, Phrase)
    return phrase


def _read_vecchi(lines: list[str]) -> list[Item]:
    rows = (line.split(",") for line in lines[1:])
    return [Item((parse_phrase(text.lower(), "adjective-noun"),), float(score)) for text, score, _, _ in rows]


def _read_sp10k(phrase_type: str, order: str, lines: list[str]) -> list[Item]:
    rows = (line.split("\t") for line in lines)
    return [Item((parse_phrase(order.format(a, b), phrase_type),), float(score) / 10) for a, b, score in rows]


def _read_triples(lines: list[str]) -> list[Item]:
    items = []
    for label, subject, verb, noun in (line.split("\t") for line in lines):
        predicate = Phrase(Relation.VERB_OBJECT, Word(verb, VERB), term(noun, NOUN))
        items.append(Item((Phrase(Relation.SUBJECT_VERB, predicate, term(subject, NOUN)),), float(label)))
    return items


def _triples(name: str, citation: str, data: DataFile, *published: Reference) -> TriplePlausibility:
    is_development = name.endswith("-dev")
    summary = (
        f"Whether a subject-verb-object event can happen, {'development' if is_development else 'test'} split"
    )
    about = About(name, summary, citation, development=is_development, published=published)
    return TriplePlausibility(about, data, _read_triples, "subject-verb-object")


def _concept_max(value: float) -> Reference:
    protocol = (
        "A pretrained RoBERTa, trained further on corpus triples with none held out, that uses WordNet."
    )
    return Reference("ConceptMax", "auc", value, _PORADA, True, protocol)


_PORADA = "Porada et al. 2021"
_PEP3K = f"Wang, Durrett & Erk 2018; split by {_PORADA}"
_SP10K = "Zhang, Ding & Song 2019"
TASKS = [
    Plausibility(
        About(
            "anomaly",
            "Acceptability of unattested adjective-noun phrases",
            "Vecchi, Marelli, Zamparelli & Baroni 2017",
        ),
        downloads.VECCHI2017,
        _read_vecchi,
    ),
    Plausibility(
        About(
            "sp10k-amod", "Plausibility of adjective-noun phrases", _SP10K, group="sp10k", development=True
        ),
        downloads.SP10K_AMOD,
        partial(_read_sp10k, "adjective-noun", "{1} {0}"),
    ),
    Plausibility(
        About("sp10k-dobj", "Plausibility of verb-object phrases", _SP10K, group="sp10k", development=True),
        downloads.SP10K_DOBJ,
        partial(_read_sp10k, "verb-object", "{0} {1}"),
        "verb-object",
    ),
    Plausibility(
        About("sp10k-nsubj", "Plausibility of subject-verb phrases", _SP10K, group="sp10k", development=True),
        downloads.SP10K_NSUBJ,
        partial(_read_sp10k, "subject-verb", "{1} {0}"),
        "subject-verb",
    ),
    _triples("pep3k", _PEP3K, downloads.PEP3K_TEST, _concept_max(0.698)),
    _triples("pep3k-dev", _PEP3K, downloads.PEP3K_DEV),
    _triples("20q", _PORADA, downloads.TWENTY_QUESTIONS_TEST, _concept_max(0.757)),
    _triples("20q-dev", _PORADA, downloads.TWENTY_QUESTIONS_DEV),
]
