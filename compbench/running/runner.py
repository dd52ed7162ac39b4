"""Running rows, one result each. One row's failure never costs another its result."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from compbench.errors import DataUnavailable, Unsuitable
from compbench.evidence import Evidence, Need
from compbench.model import Model
from compbench.options import defaults_of
from compbench.registry.code_hashes import is_cacheable
from compbench.result import FAILED, SKIPPED, Origin, Result
from compbench.running.bench import Bench, identity, label
from compbench.running.cache import recall, remember
from compbench.running.coverage import with_lookups
from compbench.running.episodes import predict, require_ability
from compbench.running.planning import PlannedRow
from compbench.running.provenance import model_parts, provenance
from compbench.running.scores import scored
from compbench.running.task_data import TaskData
from compbench.running.thinning import cleared_if_checked
from compbench.support.failures import describe_error, raising
from compbench.support.memory import reuse_freed_memory, seldom_collecting
from compbench.support.messages import Messages, listening
from compbench.support.parallel import open_workers, repeatable_algebra
from compbench.support.progress import progress
from compbench.task import Task

_one_row_at_a_time = threading.Lock()


@dataclass
class Runner:
    """Computes rows on a bench, or takes them from the cache."""

    bench: Bench
    use_cache: bool = True
    #: Rows come task by task, so a task's data is read once for all its models, or once for each space.
    _latest: dict[tuple[object, object], TaskData] = field(default_factory=dict)

    def run(self, rows: Sequence[PlannedRow], scheduler: str | None = None) -> Iterator[Result]:
        """The rows' results in order, computed here or on the Dask cluster at this address."""
        with progress("Evaluating", len(rows)) as bar:
            if scheduler is None:
                for row in rows:
                    bar.advance(0, f"{label(row.model)} on {label(row.task)}")
                    yield self.result(row)
                    bar.advance()
                return
            settings = (self.bench.corpus.path, self.bench.registry.files, self.use_cache, raising.get())
            with open_workers(scheduler) as workers:
                for result in workers.map(partial(_remote_result, Path.cwd(), *settings), rows):
                    yield result
                    bar.advance()

    def result(self, row: PlannedRow) -> Result:
        """The row's result, which is marked as skipped or failed if it has no score."""
        model, task = self.bench.model(row.model), self.bench.task(row.task)
        result = Result(
            label(row.model),
            label(row.vectors),
            label(row.task),
            seed=row.seed,
            oov=row.oov,
            holdout=row.holdout,
            defaults=defaults_of(model),
            oracle=model.oracle,
            pretrained=any(part.pretrained for _, part in model_parts(model)),
            development=task.about.development,
            model_labelled=task.about.model_labelled,
            space_bound=task.space_bound,
            citation=task.about.citation,
        )
        heard = Messages()
        try:
            # A plugin's print must not land in the JSON on standard output.
            with redirect_stdout(sys.stderr), listening() as heard:
                require_ability(model.name, model.can, task)
                choice = self.bench.choice_for(model, row.vectors)
                if task.space_bound and choice is None:
                    raise Unsuitable(f"{model.name} has no vectors in a space that the gold phrases are in")
                space, is_object = choice.origin if choice else Origin(), not isinstance(row.model, str)
                libraries = choice.libraries if choice else ()
                result = replace(
                    result,
                    provenance=provenance(model, is_object, space, task, self.bench.corpus, libraries),
                    pretrained=result.pretrained or bool(choice and choice.pretrained),
                )
                may_cache = self._may_cache(row, model, task) and (choice is None or choice.cacheable)
                if may_cache and (stored := recall(result)):
                    return cleared_if_checked(stored, self.bench.corpus.manifest)
                result = self._computed(result, row, model, task)
        except Unsuitable as error:
            if not (row.named and isinstance(error, DataUnavailable)):
                return replace(result, status=SKIPPED, reason=str(error))
            return replace(result, status=FAILED, reason=describe_error(error))
        except (Exception, SystemExit) as error:
            return replace(result, status=FAILED, reason=describe_error(error), warnings=heard.warnings)
        result = replace(result, notes=heard.notes, warnings=heard.warnings)
        if may_cache:
            remember(result)
        return cleared_if_checked(result, self.bench.corpus.manifest)

    def _may_cache(self, row: PlannedRow, model: Model, task: Task) -> bool:
        """Outside code can read anything, and so can an object from the caller's program."""
        if not (self.use_cache and isinstance(row.model, str) and isinstance(row.task, str)):
            return False
        # A plugin can make a task of a built-in class, so here the class does not tell.
        is_built_in = self.bench.registry.is_built_in("task", row.task)
        return is_cacheable(model) and getattr(task, "cacheable", is_built_in)

    def _computed(self, unscored: Result, row: PlannedRow, model: Model, task: Task) -> Result:
        reuse_freed_memory()
        with repeatable_algebra(), seldom_collecting():
            data = self._task_data(row, model, task, unscored.provenance.task.data)
            evidence = self.bench.evidence(model, row.vectors)
            if choice := self.bench.choice_for(model, row.vectors):
                choice.space.prepare(data.words())
            records, backed_off = predict(model, task, data, evidence, row.seed, row.holdout)
            result = scored(unscored, task, data, records, backed_off)
            if Need.VECTORS in model.needs:
                result = with_lookups(result, data.expressions.distinct, evidence)
        is_supervised = Need.LABELS in model.needs and any(episode.labels for episode in data.episodes)
        return replace(result, supervised=is_supervised, thinned=data.is_thinned or evidence.has_read_thinned)

    def _task_data(self, row: PlannedRow, model: Model, task: Task, files_hash: str) -> TaskData:
        """Made without vectors where it can be, so that all models get the same items."""
        corpus = self.bench.corpus
        key = ((identity(row.task), files_hash), task.space_bound and identity(row.vectors))
        self._latest = {other: data for other, data in self._latest.items() if other[0] == key[0]}
        if key not in self._latest:
            evidence = self.bench.evidence(model, row.vectors) if task.space_bound else Evidence(corpus, None)
            self._latest[key] = TaskData(task, evidence, corpus)
        data = self._latest[key]
        data.messages.repeat()
        if not data.episodes:
            raise Unsuitable(f"{task.about.name} has no items on corpus {corpus.manifest['name']}")
        return data


def _remote_result(
    folder: Path, corpus: Path, plugins: Sequence[str], use_cache: bool, raises: bool, row: PlannedRow
) -> Result:
    """Paths in SPECs start from the caller's folder. That, and loading plugins, affect the whole process."""
    with _one_row_at_a_time, chdir(folder if folder.is_dir() else "."):
        raising.set(raises)
        return Runner(Bench(corpus, plugins), use_cache).result(row)
