"""The part that each paragraph plays in an essay."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

import numpy as np

from secondreader.arrays import Mask


class Role(StrEnum):
    TITLE = auto()
    HEADING = auto()
    SUMMARY = auto()
    INTRODUCTION = auto()
    BODY = auto()
    CONCLUSION = auto()
    REFERENCES = auto()
    APPENDIX = auto()
    FORMALITY = auto()  # the writer's name, a date, a greeting, a signature, acknowledgements


Roles = list[Role | None]  # while they are being found: None is not yet known

PROSE = (Role.SUMMARY, Role.INTRODUCTION, Role.BODY, Role.CONCLUSION)
BACK_MATTER = (Role.REFERENCES, Role.APPENDIX)


@dataclass(frozen=True)
class Structure:
    """A role for each paragraph.

    A part that no paragraph plays may only have gone unrecognised. `lacks_introduction` and
    `lacks_conclusion` are true when it is missing so clearly that the writer can be told.
    """

    roles: tuple[Role, ...]
    lacks_introduction: bool = False
    lacks_conclusion: bool = False

    def paragraphs(self, *roles: Role) -> Mask:
        return np.array([role in roles for role in self.roles], np.bool_)

    @cached_property
    def is_prose(self) -> Mask:
        return self.paragraphs(*PROSE)
