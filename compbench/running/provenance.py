"""What made a result, and the hashes by which its ingredients are known."""

import json
import platform
import re
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import xxhash

from compbench.corpus.folder import Corpus
from compbench.model import Model
from compbench.options import option_fields, options_of
from compbench.phrase import Expression, Sentence, Word
from compbench.registry.code_hashes import core_hash, source_hash
from compbench.result import Origin, Provenance
from compbench.running.expressions import ItemExpressions
from compbench.support.files import file_hash, value_hash
from compbench.task import Episode, Task

_LONGEST_SETTING = 60


def provenance(
    model: Model, is_object: bool, vectors: Origin, task: Task, corpus: Corpus, libraries: Sequence[str] = ()
) -> Provenance:
    """`is_object` says that the model came from the caller's program, which may be in no file.

    `libraries` are those of the space.
    """
    settings = settings_of(model)
    for prefix, part in model_parts(model):
        settings |= {prefix + name: value for name, value in part.resolved().items()}
        libraries = [*libraries, *part.libraries]
    files, source = _files_of(model), source_hash(model)
    if is_object and source:
        source = value_hash(source, fingerprint(type(model).fit))
    return Provenance(
        model=Origin(model.name, settings, file_hash(*files) if files else "", source),
        vectors=vectors,
        task=Origin(task.about.name, options_of(task), file_hash(*task.files()), source_hash(task)),
        corpus=Origin(corpus.manifest["name"], corpus.manifest["options"], corpus.manifest["id"]),
        core=core_hash(),
        versions=_versions(*libraries),
    )


def model_parts(model: Model, prefix: str = "") -> Iterator[tuple[str, Model]]:
    """The model and each one that it wraps, after the prefix that its options have in a SPEC."""
    yield prefix, model
    for name in option_fields(model):
        if isinstance(inner := getattr(model, name), Model):
            yield from model_parts(inner, f"{prefix}{name}.")


def settings_of(model: Model) -> dict[str, Any]:
    """The options, and every other field that is compared, such as a tuple. A long value becomes a hash."""
    settings = json.loads(json.dumps(options_of(model), default=fingerprint))
    for name in (entry.name for entry in fields(model) if entry.compare and entry.name not in settings):
        text = json.dumps(getattr(model, name), default=fingerprint, skipkeys=True)
        settings[name] = text if len(text) <= _LONGEST_SETTING else value_hash(text)[:12]
    return settings


def fingerprint(value: Any, depth: int = 3) -> Any:
    """Plain data that stands for any value: for a function, its code and the values that it closes over."""
    if isinstance(value, np.ndarray):
        return xxhash.xxh3_64_hexdigest(value.tobytes())
    if isinstance(value, CodeType):
        return [value.co_code.hex(), value.co_names, list(map(fingerprint, value.co_consts))]
    if isinstance(value, FunctionType | partial) and depth:
        code = value.func if isinstance(value, partial) else value.__code__
        return [fingerprint(part, depth - 1) for part in (code, *bound_values(value))]
    if isinstance(value, np.generic | Path):
        return value.item() if isinstance(value, np.generic) else str(value)
    return re.sub(r" at 0x\w+", "", repr(value))


def bound_values(function: Any) -> list[Any]:
    """What a function carries with it: its defaults, its closure, or the arguments of a `partial`."""
    if isinstance(function, partial):
        return [*function.args, *function.keywords.values()]
    cells = getattr(function, "__closure__", None) or ()
    return [*(getattr(function, "__defaults__", None) or ()), *(cell.cell_contents for cell in cells)]


def items_id(episodes: Sequence[tuple[Episode, ItemExpressions]]) -> str:
    """A hash of what is tested. It must stay the same in every release, so that their results meet.

    For each episode it covers a line for each item, candidate and label, and then each item's numbers.
    """
    digest = xxhash.xxh3_128()
    for episode, expressions in episodes:
        # The last line has no line feed, so each block waits until the next one is there.
        items, pending = episode.items, ""
        for rows, cells in expressions.blocks(lambda expression: _spelled(expression) + "\t"):
            digest.update(pending.encode("utf-8", "replace"))
            line_ends = np.array([f"{item.group}\n" for item in items[rows]], object)
            pending = "".join(np.insert(cells, expressions.sizes[rows].cumsum(), line_ends).tolist())
        pending += "".join(f"{_spelled(candidate)}\n" for candidate in episode.candidates)
        pending += "".join(f"{_spelled(phrase)}\t{sense}\n" for phrase, sense in episode.labels.items())
        digest.update(pending.removesuffix("\n").encode("utf-8", "replace"))
        numbers = [item.gold for item in items]
        if any(len(item.ratings) for item in items):
            numbers = [n for item in items for n in (item.gold, *item.ratings)]
        digest.update(np.array(numbers, "<f8").data)
    return digest.hexdigest()


def _spelled(expression: Expression) -> str:
    if isinstance(expression, Sentence):
        # Roles are the harness's reading of the item, so a better one leaves the item the same.
        # Without any parse, vector models face another test.
        return f"<{expression.marked}>" if expression.parsed else f"<{expression.marked}> unparsed"
    if isinstance(expression, Word):
        return f"{expression.lemma}_{expression.pos}"
    return f"({expression.relation!s} {_spelled(expression.functor)} {_spelled(expression.argument)})"


def _files_of(model: Model) -> list[Path]:
    """The files, alone or in folders, that the model declares or that its free-text options name."""
    paths = list(model.files())
    for name, entry in option_fields(model).items():
        value = getattr(model, name)
        if isinstance(value, Model):
            paths += _files_of(value)
        elif isinstance(value, str | Path) and len(str(value)) < 250 and not entry.metadata.get("choices"):
            paths += [Path(value)] if Path(value).name not in ("", "..") else []
    return [file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file()]


@cache
def _versions(*libraries: str) -> dict[str, str]:
    packages = ("compbench", "numpy", "scipy", "scikit-learn", "numba", *libraries)
    return {"python": platform.python_version()} | {package: version(package) for package in packages}
