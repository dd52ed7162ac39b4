"""From a parser's tokens, or from bare text, to a `Sentence`: its content words with their roles."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from compbench.errors import CompbenchError
from compbench.phrase import CONTENT_TAGS, VERB, Node, Role, Sentence, Word
from compbench.phrase_parsing import MAX_PHRASE_WORDS
from compbench.support.english import FUNCTION_WORDS
from compbench.support.letters import lower

Span = tuple[int, int]
MAX_SENTENCE_CHARACTERS = 2000

#: The labels of spaCy's English and German pipelines, and of Universal Dependencies. Any other is a modifier.
_LABELS = {
    Role.AGENT: "nsubj csubj sb agent obl:agent sbp",
    Role.PATIENT: "dobj obj oa nsubjpass csubjpass nsubj:pass csubj:pass",
    Role.OBLIQUE: "prep pobj dative iobj obl npadvmod da op",
    Role.RELATIVE: "relcl acl rc",
    Role.CLAUSE: "advcl ccomp xcomp pcomp acomp attr oprd parataxis oc pd",
    Role.CONJUNCT: "conj cj cd",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}
_SUBJECTS = {"nsubj", "csubj", "sb", "nsubjpass", "csubjpass", "nsubj:pass", "csubj:pass"}
_PASSIVE_SIGNS = {"auxpass", "aux:pass", "nsubjpass", "nsubj:pass", "agent", "obl:agent", "sbp"}
#: The dependents that can take the place of a copula, an auxiliary or a preposition, best first.
_HEIRS = ("acomp", "attr", "pd", "oc", "pobj", "pcomp", "nk", "cj", "xcomp", "ccomp", "prep", "advmod")
_NEGATIONS = {"not", "n't", "never", "no"}
_RELATIVE_PRONOUNS = {"that", "which", "who", "whom"}
_ENDING = re.compile(r"(?<=\w)['\u2019](s|re|ve|ll|d|m)$", re.IGNORECASE)
_CHUNK = re.compile(r"\w[^\s/\u2013\u2014,;:!?\"()]*")
_TRAILING = ".'-[]*\u2019\u201d\u00bb\u2026\u3002\u0964"


class Token(NamedTuple):
    """What a parser says of one token of a text."""

    #: Where it stands in the text, as the start and stop of a slice.
    span: Span
    lemma: str
    #: Its Universal Dependencies tag.
    pos: str
    #: Its head's place among the tokens. A root is its own head.
    head: int
    label: str


def make_sentence(text: str, tokens: Sequence[Token] | None = None, target: Span | None = None) -> Sentence:
    """The sentence that a parser's tokens describe. `target` is the span of a marked word.

    With no tokens, the text is split at spaces and punctuation, English function words are dropped, and the
    rest stay as written, with no tags or roles. Raises `CompbenchError` if the text is too long.
    """
    require_short(text)
    if tokens is None:
        return Sentence(text, _bare_nodes(text, target), target, parsed=False)
    return Sentence(text, _Parse(text, tokens, target).nodes(), target)


def unmarked(text: str) -> tuple[str, Span | None]:
    """The text without the square brackets round its target, and the target's span, if it marks just one."""
    marks = list(re.finditer(r"\[([^\[\]]*\w[^\[\]]*)\]", text))
    if len(marks) != 1:
        return text, None
    start, stop = marks[0].span()
    return text[:start] + marks[0][1] + text[stop:], (start, stop - 2)


def require_short(text: str) -> None:
    """Raise `CompbenchError` if the text is longer than a sentence may be."""
    if len(text) > MAX_SENTENCE_CHARACTERS or len(re.findall(r"\w+", text)) > MAX_PHRASE_WORDS:
        limit = f"{MAX_PHRASE_WORDS} words and {MAX_SENTENCE_CHARACTERS} characters"
        raise CompbenchError(f"a sentence has at most {limit}; shorten {text[:40]!r}...")


def _overlaps(span: Span, target: Span | None) -> bool:
    return target is not None and span[0] < target[1] and target[0] < span[1]


def _bare_nodes(text: str, target: Span | None) -> tuple[Node, ...]:
    found = []
    for match in _CHUNK.finditer(text):
        form = _ENDING.sub("", match[0].rstrip(_TRAILING))
        span, folded = (match.start(), match.start() + len(form)), lower(form).replace("\u2019", "'")
        if _overlaps(span, target) or not (folded in FUNCTION_WORDS or folded.endswith("n't")):
            found.append((Word(folded), span))
    root = len(found) - 1
    return tuple(
        Node(word, Role.ROOT, None, span) if place == root else Node(word, Role.MODIFIER, root, span)
        for place, (word, span) in enumerate(found)
    )


class _Parse:
    """A function word leaves the tree, and one of the content words under it takes its place."""

    def __init__(self, text: str, tokens: Sequence[Token], target: Span | None) -> None:
        self.text, self.tokens = text, tokens
        self.lemmas = [lower(token.lemma) for token in tokens]
        self.labels = [token.label.lower() for token in tokens]
        content = [at for at in range(len(tokens)) if self._is_content(at, target)]
        #: The place among the nodes of each content token.
        self.places = {at: place for place, at in enumerate(content)}
        self.children: list[list[int]] = [[] for _ in tokens]
        for at, token in enumerate(tokens):
            if token.head != at:
                self.children[token.head].append(at)
        self.roots = [at for at, token in enumerate(tokens) if token.head == at]
        self.top_down = self.roots.copy()
        for at in self.top_down:
            self.top_down += self.children[at]
        #: For each token with any content under it, the tokens from it down to the one that takes its place.
        self.chains: dict[int, list[int]] = {}
        for at in reversed(self.top_down):
            if at in self.places:
                self.chains[at] = [at]
            elif heirs := [child for child in self.children[at] if child in self.chains]:
                self.chains[at] = [at, *self.chains[min(heirs, key=self._rank_as_heir)]]

    def _is_content(self, at: int, target: Span | None) -> bool:
        token, lemma = self.tokens[at], self.lemmas[at]
        if not any(map(str.isalnum, lemma)):
            return False
        is_function_word = token.pos not in CONTENT_TAGS or lemma == "be" or lemma in _NEGATIONS
        return not is_function_word or _overlaps(token.span, target)

    def _rank_as_heir(self, at: int) -> int:
        return _HEIRS.index(self.labels[at]) if self.labels[at] in _HEIRS else len(_HEIRS)

    def _place(self, at: int) -> int:
        return self.places[self.chains[at][-1]]

    def nodes(self) -> tuple[Node, ...]:
        """The content words in the order of the text."""
        nodes: dict[int, Node] = {}
        for at in self.top_down:
            if at not in self.chains or self._place(at) in nodes:
                continue
            chain, head = self.chains[at], self.tokens[at].head
            if head != at:
                role, parent = self._role(at), self._place(head)
            elif nodes:  # A further sentence of the same text.
                role, parent = Role.CONJUNCT, next(iter(nodes))
            else:
                role, parent = Role.ROOT, None
            token = self.tokens[chain[-1]]
            word = Word(self.lemmas[chain[-1]], token.pos if token.pos in CONTENT_TAGS else "")
            negated = any(map(self._is_negation, self._children_of(chain)))
            nodes[self._place(at)] = Node(word, role, parent, token.span, self._marker(at, role), negated)
        for at in self.top_down:
            if at in self.places and nodes[self.places[at]].parent is not None:
                self._add_implied_roles(at, nodes)
        return tuple(nodes[place] for place in range(len(nodes)))

    def _children_of(self, chain: list[int]) -> list[int]:
        return [child for at in chain for child in self.children[at]]

    def _is_negation(self, at: int) -> bool:
        # In other languages `no` is a preposition.
        is_english = self.lemmas[at] in _NEGATIONS and self.tokens[at].pos != "ADP"
        return is_english or self.labels[at] in ("neg", "ng")

    def _is_passive(self, verb: int) -> bool:
        if any(self.labels[child] in _PASSIVE_SIGNS for child in self.children[verb]):
            return True
        # A bare participle, as in `the eel caught today`, is passive unless it ends in -ing.
        form = self.text[slice(*self.tokens[verb].span)]
        is_bare = not any(self.labels[child] in (*_SUBJECTS, "aux") for child in self.children[verb])
        return self.labels[verb] == "acl" and is_bare and not form.endswith("ing")

    def _role(self, at: int) -> Role:
        label, head = self.labels[at], self.tokens[at].head
        if label in _SUBJECTS and self._is_passive(head):
            return Role.PATIENT
        role = _ROLES.get(label) or _ROLES.get(label.split(":")[0], Role.MODIFIER)
        if role is Role.MODIFIER and self._prepositions(at):
            return Role.OBLIQUE
        return role

    def _prepositions(self, at: int) -> list[int]:
        """English hangs a noun from its preposition, and Universal Dependencies the other way round."""
        chain = self.chains[at]
        found = chain[:-1] + [child for child in self._children_of(chain) if self.labels[child] == "case"]
        return [token for token in found if self.tokens[token].pos in ("ADP", "SCONJ")]

    def _marker(self, at: int, role: Role) -> str:
        if role in (Role.AGENT, Role.PATIENT):
            return ""
        markers = self._prepositions(at) or [c for c in self.children[at] if self.labels[c] == "mark"]
        if role is Role.CONJUNCT:
            near = [at, *self.children[self.tokens[at].head], *self.children[at]]
            markers = [token for token in near if self.labels[token] in ("cc", "cd")][:1]
        if not markers and self.labels[at] == "dative":
            return "to"
        return " ".join(self.lemmas[token] for token in markers)

    def _add_implied_roles(self, at: int, nodes: dict[int, Node]) -> None:
        place = self.places[at]
        node = nodes[place]
        assert node.parent is not None
        subjects = [child for child in self.children[at] if self.labels[child] in _SUBJECTS]
        subject_role = Role.PATIENT if self._is_passive(at) else Role.AGENT

        def imply(dependent: int, role: Role, head: int) -> None:
            nodes[dependent] = nodes[dependent]._replace(implied=(*nodes[dependent].implied, (role, head)))

        if node.word.pos != VERB:
            first = nodes[node.parent]
            if node.role is Role.CONJUNCT and first.word.pos != VERB and not subjects:
                for role, head in ((first.role, first.parent), *first.implied):
                    if head is not None and role is not Role.CONJUNCT:
                        imply(place, role, head)
        elif node.role is Role.RELATIVE:
            if all(self.lemmas[subject] in _RELATIVE_PRONOUNS for subject in subjects):
                imply(node.parent, subject_role, place)
            elif self._lacks_object(at):
                imply(node.parent, Role.PATIENT, place)
        elif not subjects and (node.role is Role.CONJUNCT or self.labels[at] == "xcomp"):
            for subject in self._subjects_over(at):
                imply(self._place(subject), subject_role, place)

    def _lacks_object(self, verb: int) -> bool:
        """Whether the noun of a relative clause that has a subject can only be its verb's object."""
        for child in self.children[verb]:
            if self.labels[child] in ("dobj", "obj", "oa"):
                return self.lemmas[child] in _RELATIVE_PRONOUNS
            is_stranded = self.labels[child] == "prep" and child not in self.chains
            if is_stranded or self.lemmas[child] in ("where", "when", "why"):
                return False
        return not self._is_passive(verb)

    def _subjects_over(self, verb: int) -> list[int]:
        """The subject that a verb shares with the verbs above it. In `ask her to go` it is their object."""
        while self.labels[verb] in ("conj", "xcomp") and (head := self.tokens[verb].head) != verb:
            objects = [c for c in self.children[head] if self.labels[c] in ("dobj", "obj")]
            subjects = [c for c in self.children[head] if self.labels[c] in _SUBJECTS]
            if found := (objects if self.labels[verb] == "xcomp" else []) or subjects:
                if self.labels[head] == "relcl" and self.lemmas[found[0]] in _RELATIVE_PRONOUNS:
                    found = [self.tokens[head].head]
                return [token for token in found if token in self.chains]
            verb = head
        is_participle = self.labels[verb] == "acl" and self.tokens[verb].head in self.chains
        return [self.tokens[verb].head] if is_participle else []
