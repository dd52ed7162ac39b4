"""Who is on the board: a model on a space and a corpus, named so that no two look alike."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from compbench.result import NO_VECTORS, Origin, Result
from compbench.support.files import value_hash


class RowName(NamedTuple):
    """What tells a row from the others, in every table."""

    model: str
    space: str
    corpus: str

    def spell(self, with_corpus: bool) -> str:
        """The name on one line. A model that reads no vectors has no space in it."""
        space = "" if self.space == NO_VECTORS else self.space
        return ", ".join(filter(None, (self.model, space, self.corpus if with_corpus else "")))


def name_rows(results: Sequence[Result]) -> list[RowName]:
    """A name for each result. Results share one when the same model, vectors and corpus made them."""
    origins = [result.provenance for result in results]
    models = _tell_apart([(result.model, "", result.provenance.model) for result in results])
    spaces = _by_content([(r.vectors, r.provenance.corpus.data, r.provenance.vectors) for r in results])
    corpora = _by_content([(o.corpus.name, "", Origin(data=o.corpus.data)) for o in origins])
    return list(map(RowName, models, spaces, corpora))


def _by_content(things: Sequence[tuple[str, str, Origin]]) -> list[str]:
    """Equal data is one thing, however it was made, and takes the shortest of its names."""
    first: dict[str, tuple[str, Origin]] = {}
    for name, _, origin in sorted(things, key=lambda thing: (len(thing[0]), repr(thing))):
        first.setdefault(origin.data or name, (name, replace(origin, source="")))
    chosen = [(first[origin.data or name], scope) for name, scope, origin in things]
    return _tell_apart([(name, scope, origin) for (name, origin), scope in chosen])


def _tell_apart(things: Sequence[tuple[str, str, Origin]]) -> list[str]:
    """Label each (name, scope, origin), adding a suffix where a name has several origins in a scope."""
    namesakes: dict[tuple[str, str], list[Origin]] = defaultdict(list)
    for name, scope, origin in things:
        namesakes[name, scope].append(origin)
    suffixes = {key: iter(_suffixes(origins)) for key, origins in namesakes.items()}
    labelled = [(name, next(suffixes[name, scope])) for name, scope, _ in things]
    return [f"{name} ({suffix})".lstrip() if suffix else name for name, suffix in labelled]


def _suffixes(origins: list[Origin]) -> list[str]:
    """The options that differ and, where those are not enough, the start of a hash."""
    # An option that a later release gave to something built in does not make it another thing.
    lasting = set.intersection(*(set(origin.options) for origin in origins))
    options = [
        {
            f"{key}={value if isinstance(value, str) else json.dumps(value, sort_keys=True)}"
            for key, value in origin.options.items()
            if origin.source or key in lasting
        }
        for origin in origins
    ]
    shared = set.intersection(*options)
    suffixes = [":".join(sorted(own - shared)) for own in options]
    digests = [value_hash(suffix, o.data, o.source) for suffix, o in zip(suffixes, origins, strict=True)]
    if len(set(suffixes)) == len(set(digests)):
        return suffixes
    what = "source" if len({origin.source for origin in origins}) > 1 else "data"
    return [f"{own} {what} {digest[:6]}".lstrip() for own, digest in zip(suffixes, digests, strict=True)]
