"""A plain list of phrases."""

from pathlib import Path

from compbench.errors import CompbenchError
from compbench.phrase import Expression
from compbench.phrase_parsing import parse_phrase
from compbench.ratings.cells import read_lines


def read_phrases(path: Path, phrase_type: str = "") -> list[Expression]:
    """One word or phrase a line. Empty lines, and comments that start with `# `, are passed over."""
    phrases: list[Expression] = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip() and not line.startswith("# "):
                phrases.append(parse_phrase(line, phrase_type, verbatim=True))
        except CompbenchError as error:
            raise CompbenchError(f"{path}, line {number}: {error}") from None
    return phrases
