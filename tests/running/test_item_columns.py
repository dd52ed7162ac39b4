"""What a result says of items of every shape: their hash, text and facets."""

from dataclasses import dataclass

import numpy as np

import compbench
from compbench import About, Episode, Evidence, Item, Sentence, Task, Word, mean, parse_phrase
from compbench.corpus.folder import Corpus
from driving import toy

CAR, PIANO, MISSING = Word("car", "NOUN"), Word("piano", "NOUN"), Word("zzzz")
OLD_CAR, PLAY_PIANO = parse_phrase("old-j car-n"), parse_phrase("play-v piano-n")


@dataclass(frozen=True)
class Mixed(Task):
    def episodes(self, evidence):
        first = [
            Item((CAR, PIANO), 1.0, (0.5, 1.5)),
            Item((Word("car", "NOUN"), PLAY_PIANO), 2.0, group="verbs"),
            Item((CAR, MISSING, OLD_CAR, PLAY_PIANO), 3.0),
        ]
        second = [Item((Sentence("So it is.", target=(3, 5)),)), Item((MISSING, CAR)), Item((PIANO,))]
        return [Episode(first, [PIANO], {OLD_CAR: "aged"}), Episode(second)]

    def predict(self, composer, episode, evidence):
        return {"one": np.ones(len(episode.items))}

    def metrics(self, records):
        return {"mean": mean(records.columns["one"])}


def test_items_of_every_shape_keep_their_hash_text_and_facets():
    (result,) = compbench.evaluate("additive", Mixed(About("mixed")), errors="raise").result
    # Stored results meet on this hash, so it must never change.
    assert result.items_id == "947b8fe6916e080c16ee01cb6a8b5d05"
    assert result.items["text"] == [
        "car | piano",
        "car | play piano",
        "car | zzzz | old car | play piano",
        "So [it] is.",
        "zzzz | car",
        "piano",
    ]
    evidence = Evidence(Corpus(None), None)
    car, piano = (evidence.word_counts[evidence.word_id(word)] for word in (CAR, PIANO))
    assert car > piano
    assert result.facets == {
        "frequency": [piano, piano, car, 0, 0, piano],
        "functor": ["", "play", "old", "", "", ""],
        "group": ["", "verbs", "", "", "", ""],
    }


def test_items_taken_in_several_blocks_give_the_same_result(phrases, monkeypatch):
    whole = compbench.evaluate("additive", str(phrases), corpus=toy(), cache=False).result[0]
    monkeypatch.setattr("compbench.running.expressions._ITEMS_AT_ONCE", 3)
    monkeypatch.setattr("compbench.model._VECTORS_AT_ONCE", 4)
    assert compbench.evaluate("additive", str(phrases), corpus=toy(), cache=False).result[0] == whole
