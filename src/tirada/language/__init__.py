"""What users read, in Spanish and English, and how what they type is compared."""

from tirada.language.catalog import Label, Language, Phrase, phrase, say
from tirada.language.refusal import Refusal
from tirada.language.spelling import fold, nearest, normalized

__all__ = [
    "Label",
    "Language",
    "Phrase",
    "Refusal",
    "fold",
    "nearest",
    "normalized",
    "phrase",
    "say",
]
