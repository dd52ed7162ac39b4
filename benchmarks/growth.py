"""Each family of tasks on a user's file of the usual size, and on one ten times as large.

The files are invented from the starter's words. A command is timed whole, with an empty cache. A call of
`compbench.evaluate` is timed after a first one, so it leaves out start-up.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

import compbench
from benchmarks.measure import COMPBENCH, duration, measure, print_header, print_row
from compbench import ADJ, NOUN, VERB, Corpus, Evidence, Relation

#: Ten times the rows may take this many times as long, which allows for sorting and for noise.
MOST_GROWTH = 13


class Inventor:
    """Random words, phrases and sentences."""

    def __init__(self, corpus: Corpus) -> None:
        self.random = Random(0)
        # Each lemma has one tag, so that an answer is never among its wrong choices.
        by_lemma = {word.lemma: word for word in reversed(corpus.words)}
        words = [
            w for w in corpus.words if by_lemma[w.lemma] == w and w.lemma.isascii() and w.lemma.isalpha()
        ]
        self.lemmas = {tag: [w.lemma for w in words if w.pos == tag][:2000] for tag in (NOUN, VERB, ADJ)}
        seen = Evidence(corpus, None).commonest_phrases(Relation.VERB_OBJECT, 100_000)
        self.verb_objects = ["\t".join(word.lemma for word in phrase.words) for phrase in seen]

    def fill(self, template: str, row: int) -> str:
        """`{n}`, `{v}` and `{j}` become a noun, a verb and an adjective, and `{s}` a sentence."""
        text = template.replace("{s}", "The {j} {n} can {v} a {j} {n} near the {n}.")
        for slot, tag in {"{n}": NOUN, "{v}": VERB, "{j}": ADJ}.items():
            while slot in text:
                text = text.replace(slot, self.random.choice(self.lemmas[tag]), 1)
        # A phrase may come twice, so what is said of it must follow from its words.
        phrase = Random(text.partition("\t")[0])
        part = phrase.choice(["train", "train", "train", "dev", "test"])
        fields = {"part": part, "digit": phrase.randrange(10), "bit": phrase.randrange(2)}
        seen = self.verb_objects[row % len(self.verb_objects)]
        return text.format(seen=seen, score=self.random.randrange(1, 8), **fields)


class Family(NamedTuple):
    title: str
    task: str
    #: About the size of the published set.
    rows: int
    header: str
    template: str
    models: str = "additive,flagship"


SENTENCE_PAIRS = ("sts3k", 3000, "sentence1 sentence2 score", "{s}\t{s}\t{score}")
FAMILIES = [
    Family("Sentence pairs", *SENTENCE_PAIRS),
    Family(
        "Words in context",
        "raw-c",
        700,
        "sentence1 sentence2 score",
        "The {j} {n} can [{v}] a {n}.\tA {n} will [{v}] the {j} {n}.\t{score}",
    ),
    Family("Minimal pairs", "events", 1000, "good bad", "{s}\t{s}"),
    Family("Triples", "pep3k", 3000, "phrase label", "{n} {v} {n}\t{bit}"),
    Family("Acceptability", "anomaly", 10_000, "phrase label", "{j} {n}\t{bit}"),
    Family(
        "Questions", "turney2012", 2000, "phrase answer wrong1 wrong2 wrong3", "{j} {n}\t{j}\t{n}\t{n}\t{n}"
    ),
    Family("Questions with shared answers", "heiplas", 1000, "phrase answer", "{j} {n}\t{attribute}"),
    Family("Classes for a probe", "tratz", 10_000, "phrase label part", "{n} {n}\tclass{digit}\t{part}"),
    Family("Compositionality", "reddy2011", 3000, "phrase score", "{n} {n}\t{score}", "additive"),
    Family(
        "Verb senses", "verb-sense", 1000, "verb object sense", "{seen}\ts{sense}", "regression,disamb-reg"
    ),
]
PRETRAINED = [
    Family("Sentence pairs", SENTENCE_PAIRS[0], 200, *SENTENCE_PAIRS[2:], "transformer"),
    Family("Minimal pairs", "events", 50, "good bad", "{s}\t{s}", "lm:model=distilbert/distilgpt2"),
]


def write_table(path: Path, family: Family, rows: int, inventor: Inventor) -> None:
    attributes = inventor.lemmas[NOUN][:250]
    lines = [family.header.replace(" ", "\t")]
    for row in range(rows):
        template = family.template.replace("{attribute}", attributes[row % 250]).replace(
            "{sense}", str(row % 2)
        )
        lines.append(inventor.fill(template, row))
    path.write_text("\n".join(lines) + "\n", "utf-8")


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def time_family(family: Family, options: str, inventor: Inventor, scratch: Path) -> bool:
    """Print the family's row, and say whether its time grew no faster than its size."""
    commands, calls = [], []
    for rows in (family.rows // 10, family.rows, 10 * family.rows):
        write_table(path := scratch / f"{rows}.tsv", family, rows, inventor)
        task = f"{family.task}:file={path}{options}"
        calls.append(seconds_of(lambda task=task: compbench.evaluate(family.models, task, errors="raise")))
        if len(calls) > 1:  # The first call only loads what the others need.
            command = [*COMPBENCH, "eval", "--model", family.models, "--task", task]
            commands.append(measure(command, COMPBENCH_CACHE=tempfile.mkdtemp(dir=scratch)))
    small, large = commands
    print_row(
        family.title + (", parsed" if options else ""),
        ", ".join(f"`{model.partition(':')[0]}`" for model in family.models.split(",")),
        f"{family.rows:,}",
        f"{duration(small.seconds)} / {duration(large.seconds)}",
        f"{small.megabytes:,.0f} / {large.megabytes:,.0f}",
        f"{duration(calls[1])} / {duration(calls[2])}",
        f"{calls[2] / calls[1]:.1f}x",
    )
    return calls[2] <= MOST_GROWTH * calls[1]


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.growth", description=__doc__)
    parser.add_argument("--parser", help="a spaCy pipeline, to time sentences with parsing too")
    parser.add_argument("--pretrained", action="store_true", help="time pretrained models too")
    parser.add_argument("--only", default="", help="only the tasks with this in their name")
    given = parser.parse_args()
    cases = [(family, "") for family in FAMILIES + (PRETRAINED if given.pretrained else [])]
    if given.parser:
        cases.insert(1, (FAMILIES[0]._replace(rows=1000), f":parser={given.parser}"))
    print_header("File", "Models", "Rows", "Command, 1x / 10x", "Peak MB", "Python, 1x / 10x", "Growth")
    with tempfile.TemporaryDirectory(prefix="compbench-growth-") as scratch:
        os.environ["COMPBENCH_CACHE"] = scratch
        inventor = Inventor(Corpus())
        linear = [time_family(*case, inventor, Path(scratch)) for case in cases if given.only in case[0].task]
    return 0 if all(linear) else 1


if __name__ == "__main__":
    sys.exit(main())
