from .bags import Bags as Bags
from .corpus.folder import Corpus as Corpus
from .datasets import DataFile as DataFile
from .errors import (
    CompbenchError as CompbenchError,
    CompbenchWarning as CompbenchWarning,
    Uncovered as Uncovered,
    Unsuitable as Unsuitable,
)
from .evidence import Evidence as Evidence, Need as Need, Observed as Observed
from .item import Item as Item
from .model import (
    Can as Can,
    Composer as Composer,
    Model as Model,
    Pair as Pair,
    Pointwise as Pointwise,
    model_from as model_from,
)
from .options import Configurable as Configurable, option as option
from .phrase import (
    ADJ as ADJ,
    NOUN as NOUN,
    TWO_WORD_RELATIONS as TWO_WORD_RELATIONS,
    TWO_WORD_TAGS as TWO_WORD_TAGS,
    VERB as VERB,
    Expression as Expression,
    Node as Node,
    Phrase as Phrase,
    Relation as Relation,
    Role as Role,
    Sentence as Sentence,
    Word as Word,
)
from .phrase_parsing import PHRASE_TYPES as PHRASE_TYPES, parse_phrase as parse_phrase
from .ratings import (
    read_acceptability as read_acceptability,
    read_classes as read_classes,
    read_questions as read_questions,
    read_rated_pairs as read_rated_pairs,
    read_rated_phrases as read_rated_phrases,
    read_verb_senses as read_verb_senses,
)
from .ratings.sentences import (
    read_minimal_pairs as read_minimal_pairs,
    read_sentence_pairs as read_sentence_pairs,
    read_words_in_context as read_words_in_context,
)
from .registry.hooks import hookimpl as hookimpl
from .result import RATERS as RATERS, Result as Result
from .scoring.statistics import (
    Statistic as Statistic,
    auc as auc,
    mean as mean,
    of_items as of_items,
    pearson as pearson,
    spearman as spearman,
    welch_p as welch_p,
    welch_t as welch_t,
)
from .sentence import Token as Token, make_sentence as make_sentence
from .support.compiled import vectorised as vectorised
from .support.files import cache_folder as cache_folder
from .support.messages import tell as tell
from .support.parallel import in_threads as in_threads, thread_count as thread_count
from .support.products import small_product as small_product
from .support.progress import progress as progress
from .task import (
    About as About,
    Episode as Episode,
    Records as Records,
    Reference as Reference,
    Suite as Suite,
    Task as Task,
)
from .text.parsing import parse_texts as parse_texts
from .vectors.counted import Lmi as Lmi
from .vectors.geometry import (
    Vector as Vector,
    neighbourhood_density as neighbourhood_density,
    paired_cosines as paired_cosines,
    unit as unit,
)
from .vectors.skipgram import SkipGram as SkipGram, keep_chances as keep_chances
from .workflows.build import build as build
from .workflows.check import check as check
from .workflows.evaluate import evaluate as evaluate
from .workflows.shrink import shrink as shrink
from .workflows.sweep import sweep as sweep

__version__: str
