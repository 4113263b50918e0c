"""The role of each paragraph, and which words are not the writer's own."""

from secondreader.structure.finder import find_frame, find_prose, find_structure, find_structures
from secondreader.structure.quotations import find_quotations, passages, shared_words
from secondreader.structure.roles import Role, Structure

__all__ = [
    "Role",
    "Structure",
    "find_frame",
    "find_prose",
    "find_quotations",
    "find_structure",
    "find_structures",
    "passages",
    "shared_words",
]
