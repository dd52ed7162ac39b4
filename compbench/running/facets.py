"""What results say of their items besides the predictions, so that a score can be broken down later."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from compbench.evidence import Evidence
from compbench.item import Item
from compbench.phrase import Expression, Phrase, Sentence, Word
from compbench.running.expressions import ItemExpressions


def facets_of(
    items: Sequence[Item], expressions: ItemExpressions, evidence: Evidence
) -> dict[str, list[Any]]:
    """Each item's `frequency`, `functor` and `group`, then the further cells of its file.

    An empty column is left out. One of the file's that has such a name becomes `file NAME`.
    """
    owners = np.repeat(np.arange(len(items)), expressions.sizes)
    facets: dict[str, list[Any]] = {
        "frequency": _frequencies(expressions, owners, evidence),
        "functor": _first_functors(expressions, owners),
        "group": [str(item.group) if item.group else "" for item in items],
    }
    cells: dict[str, list[str]] = {}
    for row, item in enumerate(items):
        for name, cell in item.cells:
            if name not in cells:
                cells[name] = [""] * len(items)
            cells[name][row] = str(cell)
    facets |= {f"file {name}" if name in facets else name: column for name, column in cells.items()}
    return {name: column for name, column in facets.items() if any(column) or name == "frequency"}


def _frequencies(expressions: ItemExpressions, owners: np.ndarray, evidence: Evidence) -> list[int]:
    """The count of each item's rarest word, or 0 if it has no words. `owners` gives the item of each use."""

    @cache
    def count(word: Word) -> int:
        found = evidence.word_id(word)
        return 0 if found is None else int(evidence.word_counts[found])

    counts = expressions.values(lambda side: min(map(count, side.words), default=np.inf), float)
    # An item with more than two expressions is a question with its choices, and only the question counts.
    is_first = np.diff(owners, prepend=-1) > 0
    asked = is_first | (expressions.sizes <= 2)[owners]
    rarest = np.full(len(expressions.sizes), np.inf)
    np.minimum.at(rarest, owners[asked], counts[asked])
    return np.nan_to_num(rarest, posinf=0).astype(np.int64).tolist()


def _first_functors(expressions: ItemExpressions, owners: np.ndarray) -> list[str]:
    """The functor of each item's first expression that has one."""
    functors = np.array([_functor(expression) for expression in expressions.distinct], object)
    uses = np.flatnonzero(np.not_equal(functors, np.array(None))[expressions.places])
    rows, first = np.unique(owners[uses], return_index=True)
    found = np.full(len(expressions.sizes), "", object)
    found[rows] = functors[expressions.places[uses[first]]]
    return found.tolist()


def _functor(expression: Expression) -> str | None:
    """A sentence's is its target word, or else its main verb."""
    if isinstance(expression, Phrase):
        return expression.functor.head.lemma
    if isinstance(expression, Sentence) and (expression.parsed or expression.target):
        return expression.head.lemma
    return None
