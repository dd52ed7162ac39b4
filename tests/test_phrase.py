import pytest

from compbench import ADJ, NOUN, VERB, CompbenchError, Phrase, Relation, Word, parse_phrase
from compbench.phrase_parsing import MAX_PHRASE_WORDS, PHRASE_TYPES


def links(expression):
    return {(relation.value, f.lemma, a.lemma) for relation, f, a in (p.link for p in expression.parts())}


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("spoon", Word("spoon")),
        ("spoon-n", Word("spoon", NOUN)),
        ("stir_V", Word("stir", VERB)),
        ("hot_A", Word("hot", ADJ)),
        ("hot|ADJ", Word("hot", ADJ)),
        ("x-ray-n", Word("x-ray", NOUN)),
        ("vitamin-a", Word("vitamin-a")),
        ("-n", Word("-n")),
    ],
)
def test_a_word_may_carry_a_tag(text, word):
    assert parse_phrase(text) == word


def test_a_words_own_tag_wins():
    assert [Word.parse(text, NOUN).pos for text in ("stir", "stir-v")] == [NOUN, VERB]


@pytest.mark.parametrize("phrase_type", PHRASE_TYPES)
def test_a_type_and_tags_give_the_same_tree_in_english_order(phrase_type):
    words = tuple(Word(f"w{place}", tag) for place, tag in enumerate(PHRASE_TYPES[phrase_type]))
    text = " ".join(word.lemma for word in words)
    phrase = parse_phrase(text, phrase_type)
    assert (phrase.words, str(phrase)) == (words, text)
    assert phrase == parse_phrase(" ".join(f"{word.lemma}_{word.pos}" for word in words))


def test_a_sentence_is_a_verb_phrase_applied_to_its_subject():
    sentence = parse_phrase("tall-j man-n ride-v old-j horse-n")
    assert (str(sentence.functor), str(sentence.argument)) == ("ride old horse", "tall man")
    assert sentence.head == Word("ride", VERB)
    assert links(sentence) == {
        ("subject-verb", "ride", "man"),
        ("verb-object", "ride", "horse"),
        ("adjective-noun", "tall", "man"),
        ("adjective-noun", "old", "horse"),
    }


@pytest.mark.parametrize(
    ("head", "clause", "text"),
    [("man-n", "ride-v horse-n", "man that ride horse"), ("horse-n", "man-n ride-v", "horse that man ride")],
)
def test_the_head_of_a_relative_clause_fills_its_gap(head, clause, text):
    phrase = Phrase(Relation.RELATIVE_CLAUSE, parse_phrase(clause), parse_phrase(head))
    assert (str(phrase), phrase.head) == (text, Word.parse(head))
    assert links(phrase) == {("subject-verb", "ride", "man"), ("verb-object", "ride", "horse")}


@pytest.mark.parametrize("text", ["ride horse", "ride-v horse"])
def test_a_relation_is_never_guessed(text):
    assert parse_phrase(text).relation is Relation.UNKNOWN


@pytest.mark.parametrize(
    ("text", "phrase_type", "message"),
    [
        (" ", "", "not 0"),
        ("a " * (MAX_PHRASE_WORDS + 1), "", f"not {MAX_PHRASE_WORDS + 1}"),
        ("a b c", "verb-object", "has 3 words"),
        ("a b", "verb-noun", "unknown phrase type"),
    ],
)
def test_bad_phrases_are_refused(text, phrase_type, message):
    with pytest.raises(CompbenchError, match=message):
        parse_phrase(text, phrase_type)


def test_the_longest_phrase_keeps_its_words():
    words = [f"w{place}" for place in range(MAX_PHRASE_WORDS)]
    assert str(parse_phrase(" ".join(words))).split() == words


@pytest.mark.parametrize(
    ("text", "phrase_type", "english"),
    [
        ("klavier-n spielen-v", "verb-object", "spielen-v klavier-n"),
        ("klavier spielen-v", "verb-object", "spielen-v klavier-n"),
        ("canta-v Ana_PROPN", "subject-verb", "Ana_PROPN canta-v"),
        ("pont-n noir-j", "adjective-noun", "noir-j pont-n"),
        ("pont-n noir-j", "", "noir-j pont-n"),
        ("petit-j pont-n noir-j", "", "noir-j petit-j pont-n"),
        ("chat-n noir-j boire-v lait-n chaud-j", "", "noir-j chat-n boire-v chaud-j lait-n"),
        ("kind-n klavier-n spielen-v", "subject-verb-object", "kind-n spielen-v klavier-n"),
        ("man ride horse-n", "subject-verb-object", "man-n ride-v horse-n"),
    ],
)
def test_tags_outrank_position(text, phrase_type, english):
    phrase, expected = parse_phrase(text, phrase_type), parse_phrase(english)
    assert (phrase.words, phrase.head) == (expected.words, expected.head)
    assert str(phrase) == " ".join(Word.parse(token).lemma for token in text.split())
    assert phrase.relation is not Relation.UNKNOWN


def test_a_tag_that_fits_no_place_leaves_its_word_where_it_is():
    assert parse_phrase("running-v water", "adjective-noun").words == (
        Word("running", VERB),
        Word("water", NOUN),
    )


def test_a_word_in_a_sentence_is_also_tried_without_its_punctuation():
    sentence = parse_phrase('"Otters," she said .')
    assert [word.also for word in sentence.words] == [("Otters",), (), (), ()]
    assert str(sentence) == '"Otters," she said .'


@pytest.mark.parametrize(
    ("lemmas", "text"),
    [
        ("eel-n", "eel"),
        ("old-j eel-n", "old eel"),
        ("catch-v eel-n", "catch an eel"),
        ("owl-n fly-v", "an owl flies"),
        ("old-j union-n have-v useful-j information-n", "an old union has useful information"),
        ("people-n wash-v unit-n", "people wash a unit"),
        ("bird catch eel", "bird catch eel"),
        ("bär-n fangen-v aal-n", "bär fangen aal"),
    ],
)
def test_text_is_english_where_the_phrase_is(lemmas, text):
    assert parse_phrase(lemmas).text == text


def test_a_relative_clause_reads_as_english_and_keeps_its_name():
    subject = Phrase(Relation.RELATIVE_CLAUSE, parse_phrase("catch-v eel-n"), Word("bird", "NOUN"))
    other = Phrase(Relation.RELATIVE_CLAUSE, parse_phrase("bird-n catch-v"), Word("eel", "NOUN"))
    assert (str(subject), subject.text) == ("bird that catch eel", "a bird that catches an eel")
    assert other.text == "an eel that a bird catches"


def test_a_word_in_full_width_letters_is_also_tried_in_plain_ones():
    assert parse_phrase("\uff45\uff45\uff4c").also == ("eel",)
