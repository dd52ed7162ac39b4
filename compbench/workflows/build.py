"""From text files to a corpus folder, in stages that each go on from what a killed run finished."""

import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from compbench.corpus.arrays import load_json
from compbench.corpus.folder import Corpus
from compbench.corpus.parsing import parse_blocks
from compbench.corpus.staging import check_replaceable, install, workspace_for
from compbench.corpus.statistics import default_min_count, write_statistics
from compbench.errors import CompbenchError
from compbench.registry.code_hashes import source_hash
from compbench.registry.plugins import Registry
from compbench.registry.specs import split_specs
from compbench.support.files import PathLike, Paths, value_hash, write_json
from compbench.support.memory import reuse_freed_memory
from compbench.support.parallel import open_workers, repeatable_algebra
from compbench.text.blocks import read_blocks
from compbench.vectors.stored import store_space

DEFAULT_SPACES = ("lmi", "skipgram")


@dataclass(frozen=True)
class Built:
    """What `build` gives: the finished corpus, and the seconds that each stage took."""

    corpus: Corpus
    seconds: dict[str, float]


def build(
    files: Paths,
    out: PathLike,
    vectors: str | Sequence[str] | None = None,
    *,
    min_count: int | None = None,
    parser: str | None = None,
    columns: str | None = None,
    text_column: str | None = None,
    encoding: str = "utf-8",
    seed: int = 0,
    plugin: Paths = (),
    scheduler: str | None = None,
    replace: bool = False,
) -> Built:
    """Build a corpus folder at `out` from text files, or folders of them, as `compbench build` does.

    `vectors` names the spaces to store, as SPECs; by default `lmi` and `skipgram`. Words that occur fewer
    than `min_count` times are dropped; by default 20, or less in a small corpus. `parser` is the spaCy
    pipeline for raw text, `columns` names a file's columns (`word,tag,lemma,_`), and `encoding` is that of
    the files. `seed` fixes the spaces and the sample of sense contexts, `plugin` names files that define
    further spaces, and `scheduler` is the address of a Dask scheduler. `text_column` names the column of
    JSON Lines or Parquet to read; by default `text`, or the only one that holds strings.

    Gives the new `corpus` and the `seconds` of each stage. Bad input raises `CompbenchError`, and so does a
    corpus folder at `out` unless `replace` is true. `out` changes only once the new folder is finished, and
    after a failure the same call goes on from the work that was done.
    """
    out = Path(out).resolve()
    check_replaceable(out, replace)
    blocks = read_blocks(files, parser, columns, encoding, text_column)
    registry = Registry(plugin)
    builders = [registry.space_builder(spec) for spec in split_specs(vectors or DEFAULT_SPACES)]
    if encoders := [builder.name for builder in builders if not hasattr(builder, "build")]:
        raise CompbenchError(f"{encoders[0]} needs no building; give it to eval as --vectors")
    if len({builder.name for builder in builders}) < len(builders):
        raise CompbenchError(
            "a folder stores one space of each name; `eval --vectors` makes others on demand"
        )
    seconds: dict[str, float] = {}

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        seconds[name] = time.perf_counter() - start

    reuse_freed_memory()
    with workspace_for(out) as workspace, repeatable_algebra():
        with open_workers(scheduler) as workers:
            with stage("reading"):
                parsed, counts = parse_blocks(blocks, workspace / "parsed", workers)
            min_count = min_count or default_min_count(counts.total())
            # Counts are reused only for the same input and options.
            job = workspace / value_hash([block.path.name for block in parsed], min_count, seed)
            folder, counted = job / "corpus", job / "counted.json"
            with stage("counting"):
                if not (counted.exists() and folder.exists()):
                    counted.unlink(missing_ok=True)
                    write_json(counted, write_statistics(parsed, counts, min_count, seed, folder, workers))
        shutil.rmtree(job / "parts", ignore_errors=True)
        manifest = load_json(counted) | {"name": out.name, "spaces": {}}
        stored = {}
        for builder in builders:
            with stage(builder.name):
                # No Corpus outlives this call, since Windows cannot move a folder whose files are mapped.
                stored[builder.name] = store_space(
                    builder, Corpus(folder, manifest), seed, job / "spaces", source_hash(builder)
                )
        shutil.rmtree(folder / "spaces", ignore_errors=True)
        (folder / "spaces").mkdir()
        for name, space in stored.items():
            manifest["spaces"][name] = space.description
            space.folder.rename(folder / "spaces" / name)
        install(folder, manifest, out, replace)
    return Built(Corpus(out), seconds)
