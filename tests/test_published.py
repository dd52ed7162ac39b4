"""What the repository publishes: the board, and the starter corpus."""

import re

import pytest

import compbench
from compbench.corpus.folder import STARTER, TABLES, describe_statistics
from compbench.running.thinning import row_name
from compbench.vectors.stored import content_id
from locations import REAL_DATA, ROOT, needs_data
from scripts.board import pages
from scripts.starter import agrees, default_rows

RESULTS = ROOT / "leaderboard" / "results"


def test_the_board_matches_its_results():
    stale = [
        path for path, text in pages().items() if path.read_text("utf-8").splitlines() != text.splitlines()
    ]
    assert not stale, "run python -m scripts.board"


def test_committed_results_are_small_and_hold_nothing_from_the_data_sets():
    files = list(RESULTS.parent.rglob("*.json"))
    assert files
    for file in files:
        result = compbench.Result.read(file)
        assert not result.items and not result.missing_words and file.stat().st_size < 40_000, file


def test_the_starter_is_whole_small_and_holds_no_text():
    corpus = compbench.Corpus()
    assert describe_statistics(STARTER).items() <= corpus.manifest.items()
    assert all(len(corpus.table(name)) for name in TABLES)
    for name in ("lmi", "skipgram", "blend"):
        assert content_id(STARTER / "spaces" / name) == corpus.manifest["spaces"][name]["id"]
    sizes = [file.stat().st_size for file in STARTER.rglob("*.*")]
    assert sum(sizes) <= 60e6 and max(sizes) <= 50e6
    assert not corpus.shards and "Wikipedia" in corpus.manifest["credit"]


@needs_data
def test_every_default_row_of_the_starter_lies_within_the_full_builds_interval(monkeypatch):
    monkeypatch.setenv("COMPBENCH_DATA", str(REAL_DATA))
    rows = default_rows(STARTER)
    checked = compbench.Corpus().manifest["checked_rows"]
    assert [row_name(result) for result, _ in rows] == checked, "run python -m scripts.starter"
    assert [row_name(result) for result, full in rows if result.thinned or not agrees(result, full)] == []


@needs_data
def test_the_starter_runs_the_flagship_on_sentences_and_marks_what_it_cannot_vouch_for(monkeypatch):
    monkeypatch.setenv("COMPBENCH_DATA", str(REAL_DATA))
    sts3k, events = compbench.evaluate("flagship", "sts3k,events").result
    assert sts3k.score.value == pytest.approx(0.687, abs=0.04), "the full build's score"
    assert not sts3k.thinned
    assert events.covered == 511, "as many as on the full build"
    assert compbench.evaluate("additive", "reddy2011").thinned[0]


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", ROOT / "leaderboard" / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists(), (page, target)
            assert not anchor or anchor in anchors(linked), (page, target, anchor)
