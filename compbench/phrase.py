"""What a model is given: words, phrases as binary trees of them, and sentences of real text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple
from unicodedata import normalize

from compbench.errors import Uncovered
from compbench.support.english import present_tense, with_article

NOUN, VERB, ADJ, ADV, PROPN = "NOUN", "VERB", "ADJ", "ADV", "PROPN"
CONTENT_TAGS = (NOUN, VERB, ADJ, ADV, PROPN)
_SHORT_TAGS = {"n": NOUN, "v": VERB, "j": ADJ, "a": ADJ, "r": ADV}
_TAGGED = re.compile(rf"(.+)(?:-([nvjr])|_([NVJAR])|[_|]({'|'.join(CONTENT_TAGS)}))", re.DOTALL)
_PUNCTUATION = ".,;:!?\"'()[]\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb\u00bf\u00a1\u2026"


class Relation(StrEnum):
    """How a functor (the adjective, verb, modifier or clause) takes its argument.

    `UNKNOWN` joins the words of a phrase that has neither tags nor a type, from the right. `OTHER` is any
    further link in a sentence: a noun after its preposition, an adverb, a clause or a conjunct is the functor
    of the word that it depends on.
    """

    ADJECTIVE_NOUN = "adjective-noun"
    VERB_OBJECT = "verb-object"
    SUBJECT_VERB = "subject-verb"
    NOUN_NOUN = "noun-noun"
    RELATIVE_CLAUSE = "relative-clause"
    UNKNOWN = "unknown"
    OTHER = "other"


#: The relations that a corpus folder counts, with the tags of their functor and argument.
TWO_WORD_TAGS = {
    Relation.ADJECTIVE_NOUN: (ADJ, NOUN),
    Relation.VERB_OBJECT: (VERB, NOUN),
    Relation.SUBJECT_VERB: (VERB, NOUN),
    Relation.NOUN_NOUN: (NOUN, NOUN),
}
TWO_WORD_RELATIONS = tuple(TWO_WORD_TAGS)
_ARGUMENT_FIRST = (Relation.SUBJECT_VERB, Relation.RELATIVE_CLAUSE)


@dataclass(frozen=True, slots=True)
class Word:
    """A lemma with its Universal Dependencies tag ("" if unknown) and further lemmas to try.

    A lemma in `also` serves where `lemma` is missing, and a phrase is held out under all of them.
    `head`, `words` and `parts` are as on `Phrase`, so that code can treat the two alike.
    """

    lemma: str
    pos: str = ""
    also: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str, pos: str = "") -> Word:
        """Read `spoon`, `spoon-n`, `spoon_N` or `spoon_NOUN`; `pos` serves when the text has no tag.

        Punctuation is kept, as `U.S.` needs it, but `kettle.` gets `kettle` as a further lemma.
        So does a word in full-width letters or with a ligature.
        """
        if match := _TAGGED.fullmatch(text):
            return cls(match[1], match[4] or _SHORT_TAGS[match[2] or match[3].lower()])
        bare = normalize("NFKC", text).strip(_PUNCTUATION)
        return cls(text, pos, () if bare in ("", text) else (bare,))

    @property
    def text(self) -> str:
        """What a model of text reads: the lemma."""
        return self.lemma

    @property
    def head(self) -> Word:
        """The word itself."""
        return self

    @property
    def words(self) -> tuple[Word, ...]:
        """The word alone."""
        return (self,)

    def parts(self) -> tuple[Phrase, ...]:
        """Nothing: a word holds no phrase."""
        return ()

    def __hash__(self) -> int:
        # Large tasks hash millions of words, and a string remembers its own hash.
        return hash(self.lemma)

    def __str__(self) -> str:
        return self.lemma


@dataclass(frozen=True, slots=True)
class Phrase:
    """A functor applied to an argument. `man ride horse` is `ride horse` applied to `man`.

    Each side is a `Word` or another `Phrase`. `str(phrase)` gives the lemmas in the order they were written.
    """

    relation: Relation
    functor: Word | Phrase
    argument: Word | Phrase
    #: The lemmas as they were written, if that was not in English order.
    written: str = ""
    #: A user's own words may be in any language, or inflected, so `text` leaves them alone.
    verbatim: bool = field(default=False, compare=False, repr=False)

    @property
    def text(self) -> str:
        """What a model of text reads: `a bird that catches an eel` for `bird that catch eel`.

        Each subject and object takes `a` or `an`, unless it is a plural or a common mass noun. A verb with
        a subject is in the simple present. A phrase with no verb, or from a user's file, stays as written.
        """
        is_untyped = any(part.relation in (Relation.UNKNOWN, Relation.OTHER) for part in self.parts())
        if self.verbatim or self.written or is_untyped or not str(self).isascii():
            return str(self)
        return _in_english(self)

    @property
    def head(self) -> Word:
        """The verb of a verb phrase or sentence, and the noun of any other phrase."""
        return (self.functor if self.relation in ("verb-object", "subject-verb") else self.argument).head

    @property
    def words(self) -> tuple[Word, ...]:
        """The words in English order, however they were written."""
        if self.relation in _ARGUMENT_FIRST:
            return self.argument.words + self.functor.words
        return self.functor.words + self.argument.words

    @property
    def link(self) -> tuple[Relation, Word, Word]:
        """The two-word dependency at the top of this phrase: `man ride` for `tall man ride horse`."""
        if (relation := self.relation) is Relation.RELATIVE_CLAUSE:
            has_object = isinstance(self.functor, Phrase) and self.functor.relation is Relation.VERB_OBJECT
            relation = Relation.SUBJECT_VERB if has_object else Relation.VERB_OBJECT
        return relation, self.functor.head, self.argument.head

    def parts(self) -> tuple[Phrase, ...]:
        """This phrase and every phrase inside it."""
        return (self, *self.functor.parts(), *self.argument.parts())

    def __hash__(self) -> int:
        return hash((self.functor, self.argument))

    def __str__(self) -> str:
        if self.relation is Relation.RELATIVE_CLAUSE:
            return f"{self.argument} that {self.functor}"
        return self.written or " ".join([word.lemma for word in self.words])


def _in_english(part: Word | Phrase, subject: Word | None = None) -> str:
    """With a subject, the part is that subject's predicate."""
    if isinstance(part, Word):
        return present_tense(part.lemma, subject.lemma) if subject else part.lemma
    functor, argument = part.functor, part.argument
    noun = _in_english(argument)
    is_clause = isinstance(argument, Phrase) and argument.relation is Relation.RELATIVE_CLAUSE
    if not is_clause and argument.head.pos != PROPN:
        noun = with_article(noun, argument.head.lemma)
    if part.relation is Relation.VERB_OBJECT:
        return f"{_in_english(functor, subject)} {noun}"
    if part.relation is Relation.SUBJECT_VERB:
        return f"{noun} {_in_english(functor, argument.head)}"
    if part.relation is Relation.RELATIVE_CLAUSE:
        return f"{noun} that {_in_english(functor, argument.head)}"
    return str(part)


class Role(StrEnum):
    """What a word of a sentence is to the word that it depends on. Passives are undone."""

    #: The main verb or predicate, which depends on nothing.
    ROOT = "root"
    #: The subject of an active verb or of a predicate, or the `by` phrase of a passive.
    AGENT = "agent"
    #: The object of an active verb, or the subject of a passive.
    PATIENT = "patient"
    #: An indirect object, or a word after a preposition, which `Node.marker` holds.
    OBLIQUE = "oblique"
    #: An adjective or a noun before a noun, a possessor, or an adverb.
    MODIFIER = "modifier"
    #: The verb of a relative clause, or a participle, which depends on the noun that it describes.
    RELATIVE = "relative"
    #: The verb or predicate of any other subordinate clause.
    CLAUSE = "clause"
    #: A later member of a coordination, which depends on the first.
    CONJUNCT = "conjunct"


class Node(NamedTuple):
    """A content word in a sentence's tree."""

    word: Word
    role: Role
    #: The place in `Sentence.nodes` of the word that it depends on, or None for the root.
    parent: int | None
    #: Where it stands in the text, as the start and stop of a slice.
    span: tuple[int, int]
    #: The preposition or conjunction that brings it in, such as `with`, `because` or `or`.
    marker: str = ""
    #: Whether `not`, `never` or `no` applies to it.
    negated: bool = False
    #: Roles that the tree leaves implicit, each with the place of its verb. In `the eel that birds catch`,
    #: `eel` is the patient of `catch`; in `birds dive and swim`, `birds` is the agent of `swim` too.
    implied: tuple[tuple[Role, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Sentence:
    """Real text, with its content words in a dependency tree of any shape.

    A model of text reads `text` and `target`. A model of vectors is given a `Phrase` of the words that its
    space has, unless it sets `reads_trees`: then it gets the sentence, and reads `nodes` and `links`.
    """

    #: As it was written.
    text: str
    #: The content words in the order of the text. With no parser, all but the root are its modifiers.
    nodes: tuple[Node, ...] = ()
    #: The start and stop in `text` of the word whose meaning is asked for, or None for the whole sentence.
    target: tuple[int, int] | None = None
    #: False if no parser read it, so that the tags and roles are unknown.
    parsed: bool = True

    @property
    def words(self) -> tuple[Word, ...]:
        """The content words, as lemmas with tags, in the order of the text."""
        return tuple(node.word for node in self.nodes)

    @property
    def root(self) -> int | None:
        """The place in `nodes` of the main verb or predicate, or None if there is no content word."""
        return next((place for place, node in enumerate(self.nodes) if node.parent is None), None)

    @property
    def focus(self) -> int | None:
        """The place in `nodes` of the target word or, if there is no target, of the root."""
        if self.target is None:
            return self.root
        start, stop = self.target
        inside = (at for at, node in enumerate(self.nodes) if node.span[0] < stop and start < node.span[1])
        return next(inside, None)

    @property
    def head(self) -> Word:
        """The word at `focus`, or an empty word, which no space has, if there is none."""
        return Word("") if (place := self.focus) is None else self.nodes[place].word

    @property
    def links(self) -> tuple[tuple[Role, int, int], ...]:
        """Every dependency, the implied ones too: a role, the head's place, and the dependent's."""
        return tuple(
            (role, parent, place)
            for place, node in enumerate(self.nodes)
            for role, parent in ((node.role, node.parent), *node.implied)
            if parent is not None
        )

    def pair(self, role: Role, parent: int, child: int) -> Phrase:
        """One of `links` as a two-word phrase, in the relation under which a corpus would count it."""
        head, dependent = self.nodes[parent].word, self.nodes[child].word
        if not self.parsed:
            return Phrase(Relation.UNKNOWN, dependent, head)
        if head.pos == VERB and role in (Role.AGENT, Role.PATIENT):
            relation = Relation.SUBJECT_VERB if role is Role.AGENT else Relation.VERB_OBJECT
            return Phrase(relation, head, dependent)
        if head.pos == ADJ and role is Role.AGENT:
            return Phrase(Relation.ADJECTIVE_NOUN, head, dependent)
        modifiers = {ADJ: Relation.ADJECTIVE_NOUN, NOUN: Relation.NOUN_NOUN, PROPN: Relation.NOUN_NOUN}
        if head.pos in (NOUN, PROPN) and role is Role.MODIFIER and dependent.pos in modifiers:
            return Phrase(modifiers[dependent.pos], dependent, head)
        return Phrase(Relation.OTHER, dependent, head)

    def parts(self) -> tuple[Phrase, ...]:
        """Each of `links` as a two-word phrase. These are what is held out."""
        return tuple(self.pair(*link) for link in self.links)

    def __getattr__(self, name: str) -> Any:
        """Code that takes whatever is no `Word` for a `Phrase` finds the top of the binary tree."""
        from compbench.binary_tree import binary_tree

        if name not in ("relation", "functor", "argument", "link"):
            raise AttributeError(f"a Sentence has no attribute {name!r}")
        if isinstance(tree := binary_tree(self), Word):
            raise Uncovered(self.text)
        return getattr(tree, name)

    @property
    def marked(self) -> str:
        """The text with its target in square brackets."""
        if self.target is None:
            return self.text
        start, stop = self.target
        return f"{self.text[:start]}[{self.text[start:stop]}]{self.text[stop:]}"

    def __hash__(self) -> int:
        return hash((self.text, self.target))

    def __str__(self) -> str:
        return self.text


#: Whatever a model composes: one word, a phrase, or a sentence.
Expression = Word | Phrase | Sentence
