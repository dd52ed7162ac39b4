"""Which of a task's words the space lacks, or holds only in another form."""

from collections.abc import Sequence
from dataclasses import replace

from compbench.errors import warn
from compbench.evidence import Evidence
from compbench.phrase import Expression, Sentence
from compbench.result import Result
from compbench.support.messages import tell

_EXAMPLES = 3


def with_lookups(result: Result, tested: Sequence[Expression], evidence: Evidence) -> Result:
    """The result with its missing words and substitutes. Low coverage gets a warning that shows its cause."""
    words = {word for expression in tested for word in expression.words}
    missing = sorted({word.lemma for word in words if evidence.key(word) is None})
    _tell_words_found(result, tested, evidence)
    substitutes = {
        f"{word.lemma}_{word.pos}".removesuffix("_"): evidence.key(word) or ""
        for word in filter(evidence.is_substitute, words)
    }
    if 2 * result.covered < result.total and 2 * len(missing) > len(words):
        keys = evidence.keys[:: max(1, len(evidence.keys) // _EXAMPLES)][:_EXAMPLES]
        message = (
            f"{result.vectors} lacks most words of {result.task}, such as {', '.join(missing[:_EXAMPLES])}; "
        )
        message += f"its keys look like {', '.join(keys)}"
        if prefix := keys[0][: keys[0].rfind("/") + 1]:
            message += f". To put a prefix before each word, write it as in {result.vectors}:prefix={prefix}"
        warn(message)
    return replace(result, missing_words=missing, substitutes=dict(sorted(substitutes.items())))


def _tell_words_found(result: Result, tested: Sequence[Expression], evidence: Evidence) -> None:
    """A sentence is covered by any one known word, so coverage hides what the lack of a parser costs."""
    bare = {side for side in tested if isinstance(side, Sentence) and not side.parsed}
    if total := sum(len(sentence.nodes) for sentence in bare):
        found = sum(len(evidence.known_nodes(sentence)) for sentence in bare)
        tell(
            f"{result.vectors} has {found} of the {total} content words of {result.task} as written; "
            "add :parser=NAME, a spaCy pipeline such as en_core_web_sm, to find inflected words and roles"
        )
