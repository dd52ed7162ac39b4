"""The settings that all compiled loops share. Importing numba is slow, so import their modules late."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba

from compbench.support.files import cache_folder, file_hash


def compiled(function: Callable[..., Any], **flags: Any) -> Any:
    """Compile the function with numba at its first call. It releases the GIL, and divides as NumPy does.

    The machine code is kept where numba keeps it: beside the source, or under HOME. If neither can be
    written it goes under `COMPBENCH_CACHE`, and failing that, each process compiles afresh.
    """
    # numba notices edits to the function's own file only. This name also follows its neighbours and ours.
    folders = (Path(function.__code__.co_filename).parent, Path(__file__).parent)
    sources = [file for folder in folders for file in sorted(folder.glob("*.py")) if file.is_file()]
    function.__qualname__ += "_" + file_hash(*sources)[:8]
    flags |= {"nogil": True, "error_model": "numpy"}
    with suppress(RuntimeError):  # numba found no folder to write to.
        return numba.njit(function, cache=True, **flags)
    with suppress(RuntimeError, OSError):
        vars(numba.config)["CACHE_DIR"] = str(cache_folder("compiled"))
        return numba.njit(function, cache=True, **flags)
    return numba.njit(function, **flags)


def vectorised(function: Callable[..., Any]) -> Any:
    """A decorator that compiles a floating-point loop over NumPy arrays with numba, for SIMD.

    The function is compiled at its first call, and the code is kept on disk until a Python file in its
    folder changes. It releases the GIL, so `in_threads` can spread it. Sums may be reordered, so the last
    digits can differ between processors. NaN and infinity keep their meaning; dividing by zero gives them.
    """
    return compiled(function, fastmath={"reassoc", "contract", "arcp", "nsz"})
