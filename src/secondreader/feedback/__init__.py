"""Feedback on a draft: what it is about, how it is built, and what to work on next."""

from secondreader.feedback.analyser import Analyser, Submission, analyse
from secondreader.feedback.classes import ClassSummary, digest, summarise_class
from secondreader.feedback.comparison import Comparison, carried_roles, compare
from secondreader.feedback.ideas import compare_ideas
from secondreader.feedback.labels import ADVICE_KINDS, ERROR_KINDS, GENRES, ROLES
from secondreader.feedback.result import Advice, Error, Feedback, KeyPhrase, KeyWord, Paragraph

__all__ = [
    "ADVICE_KINDS",
    "ERROR_KINDS",
    "GENRES",
    "ROLES",
    "Advice",
    "Analyser",
    "ClassSummary",
    "Comparison",
    "Error",
    "Feedback",
    "KeyPhrase",
    "KeyWord",
    "Paragraph",
    "Submission",
    "analyse",
    "carried_roles",
    "compare",
    "compare_ideas",
    "digest",
    "summarise_class",
]
