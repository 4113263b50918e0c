"""From the layout, the models and the writer's corrections to a role for each paragraph."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from secondreader.arrays import Floats, Mask
from secondreader.document import Document, per_document
from secondreader.structure import decoding
from secondreader.structure.back_matter import unannounced_back_matter
from secondreader.structure.decoding import RoleModel, chances_inside, shipped_model
from secondreader.structure.features import prose_features
from secondreader.structure.layout import read_layout
from secondreader.structure.roles import PROSE, Role, Roles, Structure

# The chances from which a paragraph is given a role, and from which a part is called missing.
LIKELY = {Role.INTRODUCTION: 0.45, Role.CONCLUSION: 0.33}
SURELY_MISSING = {Role.INTRODUCTION: 0.8, Role.CONCLUSION: 0.65}
FEWEST_PARAGRAPHS = 3  # a shorter text may hold all its parts within its paragraphs
MAIN_TEXT = (None, Role.INTRODUCTION, Role.BODY, Role.CONCLUSION)


def find_structure(
    document: Document,
    corrections: Mapping[int, Role] | None = None,
    model: RoleModel | None = None,
) -> Structure:
    """`corrections` are the writer's, by paragraph index. `model` stands in for the shipped one."""
    return find_structures(document, [corrections or {}], model)[0]


def find_structures(
    document: Document,
    corrections: Sequence[Mapping[int, Role]] = (),
    model: RoleModel | None = None,
) -> list[Structure]:
    """As `find_structure`, for each of the document's essays."""
    frames = [
        _frame(essay, model) if model else list(find_frame(essay)) for essay in document.essays
    ]
    for roles, own in zip(frames, corrections, strict=False):
        roles[:] = [Role(own[i]) if i in own else role for i, role in enumerate(roles)]
    proses = [[i for i, role in enumerate(roles) if role in MAIN_TEXT] for roles in frames]
    judged = [
        first + paragraph
        for first, roles, prose in zip(document.essay_bounds.tolist(), frames, proses, strict=False)
        if len(prose) > 1 and None in roles
        for paragraph in prose
    ]
    by_essay = document.paragraphs_by_essay.among(np.array(judged, np.intp))
    network = (model or shipped_model()).prose
    scores = network.by_essay(prose_features(document, judged), by_essay) if judged else np.zeros(0)
    has_cues = "cues" in document.language.table("structure")
    return [
        _completed(*essay, has_cues)
        for essay in zip(frames, proses, by_essay.split(scores), strict=True)
    ]


def find_prose(document: Document) -> Mask:
    """`is_prose` of the essays' structures, in a fraction of the time."""
    roles = (role for essay in document.essays for role in find_frame(essay))
    return np.array([role is None or role in PROSE for role in roles], np.bool_)


@per_document
def find_frame(essay: Document) -> tuple[Role | None, ...]:
    """The roles of all but the prose, and of what stands under a heading that names its role."""
    return tuple(_frame(essay, shipped_model()))


def _frame(essay: Document, model: RoleModel) -> Roles:
    if not essay.paragraph_count:
        return []
    layout = read_layout(essay)
    back_matter = unannounced_back_matter(layout, model.back_matter)
    return layout.roles(essay.paragraph_count - len(back_matter)) + back_matter


def _completed(roles: Roles, prose: list[int], scores: Floats, has_cues: bool) -> Structure:
    missing = {Role.INTRODUCTION: 1.0, Role.CONCLUSION: 1.0}
    if len(scores):
        missing[Role.INTRODUCTION] = _mark_opening(roles, prose, scores)
        missing[Role.CONCLUSION] = _mark_conclusion(roles, prose[::-1], scores[::-1])
    can_tell = has_cues and len(prose) >= FEWEST_PARAGRAPHS
    lacks = (
        can_tell and role not in roles and chance >= SURELY_MISSING[role]
        for role, chance in missing.items()
    )
    return Structure(tuple(role or Role.BODY for role in roles), *lacks)


def _mark_opening(roles: Roles, prose: list[int], scores: Floats) -> float:
    """Mark a summary and an introduction, and give the chance that there is neither."""
    longest = _reach(roles, prose, Role.INTRODUCTION)
    opening = chances_inside(scores[:, decoding.OPENING_RUN], longest)
    may_hold_summary = len(prose) > 6 and Role.SUMMARY not in roles and roles[prose[0]] is None
    summary = chances_inside(scores[:, decoding.SUMMARY_RUN], longest if may_hold_summary else 0)
    for paragraph, in_opening, in_summary in zip(prose, opening, summary, strict=True):
        if roles[paragraph] is None and in_opening > LIKELY[Role.INTRODUCTION]:
            roles[paragraph] = Role.SUMMARY if in_summary > 0.5 else Role.INTRODUCTION
    return 1 - opening[0]


def _mark_conclusion(roles: Roles, prose: list[int], scores: Floats) -> float:
    """The same from the end: `prose` and `scores` are reversed."""
    longest = _reach(roles, prose, Role.CONCLUSION)
    chances = chances_inside(scores[:, decoding.CONCLUSION_RUN], longest)
    missing = 1 - chances[0]
    for paragraph, chance in zip(prose, chances, strict=True):
        if chance > LIKELY[Role.CONCLUSION] and missing < SURELY_MISSING[Role.CONCLUSION]:
            roles[paragraph] = Role.CONCLUSION
    return missing


def _reach(roles: Roles, prose: list[int], part: Role) -> int:
    """How far into `prose` a part may run: not past a heading, or a paragraph known to be another.

    A part that is known to lie elsewhere has no run at all.
    """
    reached: Roles = []
    for previous, paragraph in pairwise([prose[0], *prose]):
        between = roles[min(previous, paragraph) : max(previous, paragraph)]
        if roles[paragraph] not in (None, part) or Role.HEADING in between:
            break
        reached.append(roles[paragraph])
    return 0 if part in roles and part not in reached else len(reached)
