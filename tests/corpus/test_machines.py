"""Builds on Windows, in a cluster's read-only container, and on any number of cores."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

import compbench
from compbench.vectors.stored import store_space
from compbench_models.blend import Blend
from driving import toy
from random_parses import random_sentences, write_conllu

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc, or user ids")
SPACES = "lmi:contexts=20:dim=5,skipgram:epochs=3:threads=2"
#: The imports come first, since the unprivileged user may be unable to read the libraries.
RUN_LOOP = """
import os, sys, numba
from compbench import vectorised
numba.njit(lambda: 1)()
if sys.argv[1:] and os.getuid() == 0:
    os.setuid(65534)
sys.path.insert(0, os.getcwd())
from loop import answer
print(answer(), len(answer.stats.cache_hits))
"""


def open_or_mapped(folder):
    maps = Path("/proc/self/maps").read_text().splitlines()
    paths = [Path(line[line.index("/") :]) for line in maps if str(folder) in line]
    for descriptor in Path("/proc/self/fd").iterdir():
        with suppress(FileNotFoundError):
            paths.append(descriptor.readlink())
    return [path for path in paths if path.is_relative_to(folder)]


@on_linux
def test_nothing_is_open_or_mapped_when_it_is_removed_or_renamed(tmp_path, small_pieces, monkeypatch):
    text, out = write_conllu(tmp_path / "text.conllu", random_sentences(0)), tmp_path / "out"
    touched, busy, interruptions = set(), [], ["checkpoint.npz", "space.json", "hashes.json"]

    def watch(owner, name):
        function = getattr(owner, name)

        def watched(*paths, **options):
            # The lock library removes its own open file only where the system allows that.
            ours = {Path(path) for path in paths if Path(path).is_relative_to(tmp_path)}
            if ours := {path for path in ours if not path.name.endswith("lock")}:
                touched.add(name)
                held = open_or_mapped(tmp_path)
                busy.extend((name, path) for path in held if any(map(path.is_relative_to, ours)))
            if name == "replace" and Path(paths[1]).name in interruptions:
                interruptions.remove(Path(paths[1]).name)
                raise KeyboardInterrupt
            return function(*paths, **options)

        monkeypatch.setattr(owner, name, watched)

    for owner, name in ((os, "rename"), (os, "replace"), (os, "unlink"), (shutil, "rmtree")):
        watch(owner, name)
    for _ in range(len(interruptions)):
        with pytest.raises(KeyboardInterrupt):
            compbench.build(text, out, SPACES, min_count=3)
    for _ in range(2):
        compbench.build(text, out, SPACES, min_count=3, replace=True)
        compbench.shrink(out, tmp_path / "small", replace=True)
        cached = store_space(compbench.Lmi(contexts=9), compbench.Corpus(out), 0, tmp_path / "spaces", "")
        (cached.folder / "vectors.npy").write_bytes((cached.folder / "vectors.npy").read_bytes()[:-1] + b"!")
    assert touched == {"rename", "replace", "unlink", "rmtree"} and not interruptions
    assert not busy


def write_loop(folder, constant):
    (folder / "helper.py").write_text(f"CONSTANT = {constant}\n")
    if not (folder / "loop.py").exists():
        imports = "from compbench import vectorised\nfrom helper import CONSTANT\n"
        (folder / "loop.py").write_text(f"{imports}@vectorised\ndef answer():\n    return CONSTANT\n")


def run_loop(folder, *arguments, **environment):
    inherited = {name: text for name, text in os.environ.items() if not name.startswith(("NUMBA_", "XDG_"))}
    command = [sys.executable, "-B", "-c", RUN_LOOP, *arguments]
    return subprocess.check_output(command, cwd=folder, env=inherited | environment, text=True).split()


def test_compiled_code_is_reused_with_a_fresh_cache_but_not_after_a_helper_changes(tmp_path):
    write_loop(tmp_path, 1)
    assert run_loop(tmp_path) == ["1", "0"]
    assert run_loop(tmp_path, COMPBENCH_CACHE=str(tmp_path / "fresh")) == ["1", "1"]
    write_loop(tmp_path, 22)
    assert run_loop(tmp_path) == ["22", "0"]


@on_linux
def test_code_is_compiled_under_the_cache_when_nothing_else_can_be_written():
    with tempfile.TemporaryDirectory() as name:
        install, cache = Path(name), Path(name, "cache")
        write_loop(install, 1)
        cache.mkdir()
        cache.chmod(0o777)
        install.chmod(0o555)
        environment = {"HOME": name, "COMPBENCH_CACHE": str(cache)}
        assert run_loop(install, "unprivileged", **environment) == ["1", "0"]
        assert list((cache / "compiled").rglob("*.nbc"))


def test_a_space_records_its_thread_count_and_serves_on_other_machines(tmp_path, phrases, monkeypatch):
    monkeypatch.setenv("COMPBENCH_THREADS", "3")
    text = toy().with_name("toy.conllu")
    built = compbench.build(text, tmp_path / "full", "skipgram:dim=20:epochs=1", min_count=1).corpus
    assert built.manifest["spaces"]["skipgram"]["options"]["threads"] == 3
    small = compbench.shrink(built.path, tmp_path / "small").path
    monkeypatch.setenv("COMPBENCH_THREADS", "2")
    spaces = ["skipgram", "skipgram:dim=20:epochs=1", "skipgram:dim=20:epochs=1:threads=2"]
    rows = [compbench.evaluate("additive", phrases, space, corpus=small).result[0] for space in spaces]
    assert [row.status for row in rows] == ["ok", "ok", "skipped"]
    assert rows[1].provenance.vectors.options["threads"] == 3


@pytest.mark.parametrize("builder", [compbench.SkipGram(dim=20, epochs=1), Blend(dim=20, syntax=0)])
def test_cached_spaces_are_keyed_on_the_thread_count(tmp_path, monkeypatch, builder):
    for threads in (1, 2):
        monkeypatch.setenv("COMPBENCH_THREADS", str(threads))
        stored = store_space(builder, compbench.Corpus(toy()), 0, tmp_path, "")
        assert stored.description["options"]["threads"] == threads


@pytest.mark.parametrize("kind", [compbench.Lmi, Blend])
def test_a_space_made_in_python_checks_its_options(kind):
    with pytest.raises(compbench.CompbenchError, match="dim=-1 must be"):
        kind(dim=-1)
