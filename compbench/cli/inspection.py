"""`explain` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from compbench.cli import options as shared

PhraseType = Annotated[
    str, Option("--type", metavar="TYPE", help="adjective-noun, verb-object, subject-verb, noun-noun, ...")
]
Space = Annotated[
    str | None, Option(metavar="SPEC", help="A vector space or file. Default: the model's own.")
]
OneModel = Annotated[str, Option(metavar="SPEC", help="The model that composes.")]


def explain(
    text: Annotated[list[str], Argument(help="A word or phrase. Tags such as play-v piano-n give its type.")],
    model: OneModel = "disamb-reg",
    phrase_type: PhraseType = "",
    parser: Annotated[
        str, Option(metavar="NAME", help="Read the text as a sentence, with this spaCy pipeline.")
    ] = "",
    vectors: Space = None,
    corpus: shared.CorpusFolder = None,
    plugin: shared.Plugins = None,
    holdout: shared.HoldoutPolicy = shared.Holdout.phrases,
    seed: shared.Seed = 0,
) -> None:
    """Show how a model sees a phrase or a sentence, or a word's senses."""
    import textwrap

    from compbench.phrase_parsing import parse_phrase
    from compbench.running.bench import Bench
    from compbench.text.parsing import parse_sentence
    from compbench.workflows.explain import explanation

    bench = Bench(corpus, plugin or ())
    written = " ".join(text)
    expression = parse_sentence(written, parser) if parser else parse_phrase(written, phrase_type)
    for name, value in explanation(bench, model, vectors, expression, seed, holdout.value):
        heading = f"{name + ':':<25} "
        print(textwrap.fill(value or "none", 100, initial_indent=heading, subsequent_indent=" " * 26))


def export(
    out: Annotated[Path, Argument(help="The file to write: word2vec binary if it ends in .bin, else text.")],
    model: OneModel = "additive",
    phrases: Annotated[Path | None, Option(metavar="FILE", help="Phrases to compose, one a line.")] = None,
    phrase_type: PhraseType = "",
    task: Annotated[list[str] | None, shared.specs("Tasks whose phrases to compose.")] = None,
    words: Annotated[bool, Option(help="Write the word vectors too.")] = True,
    vectors: Space = None,
    corpus: shared.CorpusFolder = None,
    plugin: shared.Plugins = None,
    holdout: shared.HoldoutPolicy = shared.Holdout.phrases,
    seed: shared.Seed = 0,
) -> None:
    """Write word and composed phrase vectors in a form that gensim loads."""
    from compbench.ratings import read_phrases
    from compbench.running.bench import Bench
    from compbench.workflows.export import export

    bench = Bench(corpus, plugin or ())
    expressions = (read_phrases(phrases, phrase_type) if phrases else []) + bench.expressions(task or ())
    count, length = export(bench, out, model, vectors, expressions, words, seed, holdout.value)
    print(f"{out}: {count:,} vectors of {length} dimensions")
