"""A task's items, and what results say of them whichever model is run."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any

from compbench.corpus.folder import Corpus
from compbench.errors import CompbenchError, UndeclaredNeed
from compbench.evidence import Evidence
from compbench.item import SEPARATOR, shown_text
from compbench.phrase import Word
from compbench.running.expressions import ItemExpressions
from compbench.running.facets import facets_of
from compbench.running.provenance import items_id
from compbench.support.memory import keep_for_long
from compbench.support.messages import listening
from compbench.task import Task


class TaskData:
    """A task's episodes, which are read once for all its rows. `messages` are those of reading them."""

    def __init__(self, task: Task, evidence: Evidence, corpus: Corpus) -> None:
        try:
            with listening() as self.messages:
                self.episodes = [episode for episode in task.episodes(evidence) if episode.items]
        except UndeclaredNeed:
            raise CompbenchError("a task whose items depend on vectors must set space_bound") from None
        self.corpus, self.is_thinned = corpus, evidence.has_read_thinned
        self.items = list(chain.from_iterable(episode.items for episode in self.episodes))
        self.expressions = ItemExpressions(self.items)
        #: Each episode with the expressions of its own items.
        self.tested = [
            (episode, ItemExpressions(episode.items) if self.episodes[1:] else self.expressions)
            for episode in self.episodes
        ]
        keep_for_long()

    def words(self) -> Iterator[Word]:
        """The words of everything that a model may be asked to compose."""
        others = (chain(episode.candidates, episode.labels) for episode in self.episodes)
        for expression in chain(self.expressions.distinct, *others):
            yield from expression.words

    @cached_property
    def texts(self) -> list[str]:
        """The text of each item."""
        return self.expressions.joined(shown_text, SEPARATOR)

    @cached_property
    def items_id(self) -> str:
        """The hash by which results on these items meet."""
        return items_id(self.tested)

    @cached_property
    def facets(self) -> dict[str, list[Any]]:
        """The columns that `errors` can divide the items by."""
        return facets_of(self.items, self.expressions, Evidence(self.corpus, None))
