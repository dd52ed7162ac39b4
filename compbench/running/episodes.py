"""Fitting a model for each episode of a task, and gathering its predictions."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from compbench.errors import CompbenchError, Unsuitable
from compbench.evidence import Evidence, Need
from compbench.model import Can, Composer, Model
from compbench.phrase import Expression, Phrase, Relation, Sentence, Word
from compbench.phrase_parsing import PHRASE_TYPES
from compbench.running.stand_ins import WithStandIns, find_stand_ins
from compbench.running.task_data import TaskData
from compbench.task import Records, Task


def fit(
    model: Model,
    evidence: Evidence,
    tested: Iterable[Expression],
    seed: int = 0,
    holdout: str = "phrases",
    candidates: Sequence[Expression] = (),
    labels: Mapping[Phrase, str] | None = None,
) -> Composer:
    """Fit on what the model declares that it needs, less the tested phrases."""
    tested = tuple(tested)
    wanted = tuple(dict.fromkeys(chain(tested, candidates)))
    stand_ins = find_stand_ins(model, evidence, wanted)
    _require_suitable(model, evidence, wanted, stand_ins)
    if stand_ins:
        wanted = tuple(dict.fromkeys(stand_ins.get(expression, expression) for expression in wanted))
    policy = "none" if model.oracle else holdout
    composer = model.fit(evidence.narrowed(model.needs, tested, policy, seed, labels or {}).wanting(wanted))
    if not isinstance(composer, Composer):
        raise CompbenchError(f"fit must return a Composer, not {type(composer).__name__}")
    composer.can = _abilities(model, composer)
    return WithStandIns(composer, stand_ins) if stand_ins else composer


def can_compose(model: Model, evidence: Evidence, expression: Expression) -> bool:
    """Whether the model is defined for the expression or, for a sentence, for what it would be given."""
    stand_ins = find_stand_ins(model, evidence, [expression]) if isinstance(expression, Sentence) else {}
    return model.composes(stand_ins.get(expression, expression))


def _abilities(model: Model, composer: Composer) -> Can:
    """What the model declares or, if it leaves that out, what its composer has methods for."""
    methods = {"combine": Model.can, "vector": Model.can, "vectors": Model.can}
    methods |= {"similarities": Can.COMPARE, "plausibilities": Can.SCORE}
    defined = Can(0)
    for name, ability in methods.items():
        if getattr(type(composer), name) is not getattr(Composer, name):
            defined |= ability
    return defined if defined and model.can == Model.can else model.can


def require_ability(name: str, can: Can, task: Task) -> None:
    """Raise `Unsuitable` unless the task can use something that the model does."""
    if not can & task.takes:
        verbs = {Can.VECTORS: "give vectors", Can.COMPARE: "compare two things", Can.SCORE: "score a phrase"}
        raise Unsuitable(f"{name} cannot {' or '.join(verbs[ability] for ability in task.takes)}")


def predict(
    model: Model, task: Task, data: TaskData, evidence: Evidence, seed: int, holdout: str
) -> tuple[Records, np.ndarray]:
    """The records of all episodes, and for each item whether the model backed off."""
    predictions, backed_off = [], []
    for episode, tested in data.tested:
        composer = fit(model, evidence, tested.distinct, seed, holdout, episode.candidates, episode.labels)
        require_ability(model.name, composer.can, task)
        predictions.append(task.predict(composer, episode, evidence))
        if any(np.shape(column) != (len(episode.items),) for column in predictions[-1].values()):
            raise CompbenchError("there must be one prediction for each item")
        backed_off.append(tested.any(_backing_off(composer, tested.distinct)))
    columns = {
        name: np.concatenate([part[name] for part in predictions], dtype=float) for name in predictions[0]
    }
    records = Records(data.items, columns)
    return records, np.concatenate(backed_off) & records.covered


def _backing_off(composer: Composer, tested: Iterable[Expression]) -> set[Expression]:
    if isinstance(composer, WithStandIns):
        others = (expression for expression in tested if expression not in composer.stand_ins)
        fallen = set(filter(composer.stand_in_backs_off, composer.stand_ins))
        return fallen | _backing_off(composer.inner, others)
    if type(composer).backs_off is Composer.backs_off:
        return set()
    return {expression for expression in tested if any(map(composer.backs_off, expression.parts()))}


def _require_suitable(
    model: Model, evidence: Evidence, wanted: Sequence[Expression], stand_ins: Mapping[Expression, Expression]
) -> None:
    for expression in wanted:
        if model.composes(
            stand_ins.get(expression, expression) if isinstance(expression, Sentence) else expression
        ):
            continue
        if isinstance(expression, Sentence) and not expression.parsed:
            raise Unsuitable(f"{model.name} needs the words' roles: add :parser=NAME, a spaCy pipeline")
        if any(part.relation is Relation.UNKNOWN for part in expression.parts()):
            raise Unsuitable(
                f"{model.name} needs the phrases' type: tag the words (play-v piano-n), or add :type=TYPE "
                f"to the task (--type in explain and export), one of {', '.join(PHRASE_TYPES)}"
            )
        raise Unsuitable(f"{model.name} is not defined for {_kind(expression)}")
    if Need.PHRASES in model.needs and not evidence.has_parses:
        raise Unsuitable(f"{model.name} needs phrases, but the corpus has no parses")


def _kind(expression: Expression) -> str:
    if isinstance(expression, Word):
        return "single words"
    if isinstance(expression, Sentence):
        return "sentences"
    if expression.relation is Relation.SUBJECT_VERB and isinstance(expression.functor, Phrase):
        return "transitive sentences"
    return f"{expression.relation} phrases"
