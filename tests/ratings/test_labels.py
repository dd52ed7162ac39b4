import pytest

from compbench.errors import CompbenchError
from compbench.phrase_parsing import parse_phrase
from compbench.ratings import read_acceptability, read_verb_senses


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "list.txt").write_text(text)
        return tmp_path / "list.txt"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "run,race,move\nrun,firm,manage\nrun,mile,MOVE\nrun,race,Move\n",
        "Sense\tVerb\tObject\tcount\nmove\trun\trace\t3\nmanage\trun\tfirm\t4\nmove\trun\tmile\t5\n",
        "Some labelled phrases\nverb noun sense\nrun race move\nrun firm manage\nrun mile move\n",
        ",verb,object,reading\n0,run,race,move\n1,run,firm,manage\n2,run,mile,move\n",
    ],
)
def test_senses(saved, text):
    expected = {"run race": "move", "run firm": "manage", "run mile": "move"}
    assert read_verb_senses(saved(text)) == {
        parse_phrase(words, "verb-object"): sense for words, sense in expected.items()
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("run,race,1\nrun,race,2\n", "line 2: 'run race' has two senses, '1' and '2'"),
        ("run,race\nrun,firm,2\nrun,mile,1\n", "line 1: column 3 .* is empty"),
        ("run,race,1,x\nrun,firm,2,y\n", "which columns are verb and object and sense"),
    ],
)
def test_faulty_senses(saved, text, message):
    with pytest.raises(CompbenchError, match=message):
        read_verb_senses(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "good kettle,acceptable\nangry spoon,Deviant\n",
        "good kettle yes\nangry spoon no\n",
        "1\tgood\tkettle\n0\tangry\tspoon\n",
        "phrase,acceptable\ngood kettle,TRUE\nangry spoon,FALSE\n",
        "phrase,acceptable\ngood kettle,acceptable\nangry spoon,anomalous\n",
        "phrase,is_anomalous\ngood kettle,0\nangry spoon,1\n",
        "phrase,anomaly_label\ngood kettle,0\nangry spoon,1\n",
        "phrase,not_acceptable\ngood kettle,0\nangry spoon,1\n",
        "adjective,noun,acceptable,Remarks\ngood,kettle,1E+00,fine\nangry,spoon,0,odd\n",
        "noun;adj;label;count\nkettle;good;1;0\nspoon;angry;0;1\n",
        "id,phrase,acceptable\n4,good kettle,1\n9,angry spoon,0\n",
    ],
)
def test_acceptability(saved, text):
    good, bad = (parse_phrase(words, "adjective-noun") for words in ("good kettle", "angry spoon"))
    assert [item[:2] for item in read_acceptability(saved(text))] == [((good,), 1), ((bad,), 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("red fox,maybe\nold dog,1\nshy cat,0\n", "line 1: unknown class 'maybe'"),
        ("old dog,1\nshy cat,0\nred fox,2\n", "line 3: unknown class '2'"),
        ("old dog,1\nold dog,0\n", "line 2: .*the other class on an earlier line"),
        ("old dog,1\nbig old dog,0\n", "line 2: .*has 3 words"),
        ("old dog,1\ndog,0\n", "line 2: .*one word"),
        ("noun adjective,class\ndog old,1\n", "in the order adjective-noun"),
        ("old dog,1,0\nshy cat,0,0\n", "which column is the label"),
    ],
)
def test_faulty_acceptability(saved, text, message):
    with pytest.raises(CompbenchError, match=message):
        read_acceptability(saved(text))
