"""Setting aside what is not an essay's own work, and declining what cannot be graded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from secondreader.arrays import Mask
from secondreader.document import Document
from secondreader.scoring import discounts, echoes
from secondreader.scoring.flags import Flag
from secondreader.scoring.padding import Suspect, suspects
from secondreader.scoring.rivals import Rivals
from secondreader.scoring.topic import Relation, Setting, relate, usual_words
from secondreader.scoring.words import Words

_MOSTLY_NONSENSE = 0.7
_NOTABLE_REPEATS = 0.3  # of the essay; a restated thesis is discounted without a word
_NOTABLE_COPYING = (0.7, 110)  # a share of the essay, or a number of words
_MOST_PASSAGES = 4
_ENOUGH_TO_JUDGE = 8  # content words, before an essay is called off the task
_ENOUGH_TO_DECLINE = 40
_FAR_OFF_TASK = 0.7  # of the least relevance allowed
_FOREIGN = 0.12  # more novelty than is typical: a story may do without the key words alone
_SMALL_CLASS = 60  # essays; to so few, many honest words are strange


@dataclass(frozen=True)
class OwnWork:
    essay: Document
    relation: Relation
    flags: tuple[Flag, ...] = ()


def own_work(
    words: Words, settings: Sequence[Setting], rivals: Rivals
) -> tuple[Words, list[OwnWork]]:
    """What is left of the essays, together and one by one."""
    references = discounts.references(words)
    words = _without(
        words, references & words.by_essay.spread(words.by_essay.sums(~references) > 0)
    )
    cut, flags = _discounted(words, settings)
    words = _without(words, cut)

    relations = relate(words, settings)
    strayings = _straying(words, relations, settings, rivals)
    works = list(map(OwnWork, words.document.essays, relations, flags))
    doubts = zip(works, settings, strayings, suspects(words, settings), strict=True)
    works = [_on_its_subject(*doubt, rivals) for doubt in doubts]
    essays = [work.essay for work in works]
    return words if essays == words.document.essays else Words(Document.join(essays)), works


def _discounted(words: Words, settings: Sequence[Setting]) -> tuple[Mask, list[tuple[Flag, ...]]]:
    """The tokens that do not count, and each essay's flags. An unreadable essay is left whole."""
    by_essay, total = words.by_essay, words.spoken_by_essay.sizes
    nonsense = discounts.gibberish(words)
    is_gibberish = ~by_essay.maxima(words.is_known) | (
        words.count(nonsense) > _MOSTLY_NONSENSE * total
    )
    is_jumbled = discounts.is_jumbled(words) & ~is_gibberish
    is_readable = by_essay.spread(~is_gibberish & ~is_jumbled)

    stuffed, nonsense, repeated, copied = (
        found & is_readable
        for found in (
            discounts.stuffed(words, usual_words(words, settings)) | discounts.listed(words),
            nonsense | discounts.jumbled(words) | discounts.foreign(words),
            echoes.repeated(words),
            echoes.copied(words, [setting.task for setting in settings]),
        )
    )
    cut = stuffed | nonsense | repeated | copied
    most_copied = np.minimum(_NOTABLE_COPYING[0] * total, _NOTABLE_COPYING[1])
    notable = {
        Flag.GIBBERISH: is_gibberish,
        Flag.JUMBLED: is_jumbled,
        Flag.STUFFED: by_essay.maxima(stuffed),
        Flag.NONSENSE: by_essay.maxima(nonsense),
        Flag.REPEATED: words.count(repeated) >= np.maximum(_NOTABLE_REPEATS * total, 1),
        Flag.COPIED: words.count(copied) >= np.maximum(most_copied, 1),
    }
    rows = np.transpose(list(notable.values())).tolist()
    return cut, [tuple(compress(notable, row)) for row in rows]


def _on_its_subject(
    whole: OwnWork, setting: Setting, straying: Flag | None, suspect: Suspect, rivals: Rivals
) -> OwnWork:
    """Without its padding, or flagged if all of it is on something else."""
    if any(flag.declines for flag in whole.flags):
        return whole
    if not len(whole.essay):
        return replace(whole, flags=(Flag.NO_OWN_WORK, *whole.flags))
    words, relation = None, whole.relation
    for _passage in range(_MOST_PASSAGES):
        if suspect.evidence <= setting.topic.padded_above:
            break
        words = words or Words(whole.essay)
        cut = np.zeros(len(words.document), np.bool_)
        cut[suspect.tokens] = True
        words = _without(words, cut)
        [relation], [suspect] = relate(words, [setting]), suspects(words, [setting])
    is_sure = setting.task or not setting.is_member  # else the class may have had many tasks
    flagged = (straying if is_sure else Flag.OFF_TASK,) if straying else ()
    if words is None:
        return replace(whole, flags=(*flagged, *whole.flags))
    # Padding can hide that an essay is on the task, and must not pay because it does.
    trimmed = OwnWork(words.document, relation, (*whole.flags, Flag.UNRELATED))
    is_on_task = relation.relevance > setting.topic.off_task_below > 0
    can_tell = words.content_sizes[0] >= _ENOUGH_TO_JUDGE or is_on_task
    if not straying or (can_tell and not _straying(words, [relation], [setting], rivals)[0]):
        return trimmed
    kept = trimmed if is_sure and can_tell and not straying.declines else whole
    return replace(kept, flags=(*flagged, *kept.flags))


def _straying(
    words: Words, relations: Sequence[Relation], settings: Sequence[Setting], rivals: Rivals
) -> list[Flag | None]:
    tasks = [setting.task for setting in settings]
    is_lost = (words.task_sizes(tasks) >= _ENOUGH_TO_JUDGE) & (words.shared_with(tasks) == 0)
    is_misfiled = rivals.misfiled(words, [setting.topic for setting in settings])

    columns = (column.tolist() for column in (words.content_sizes, is_lost, is_misfiled))
    flag = partial(_stray_flag, has_rivals=len(rivals) > 1)
    return list(map(flag, *columns, relations, settings))


def _stray_flag(
    size: int,
    lacks_task: bool,
    is_misfiled: bool,
    relation: Relation,
    setting: Setting,
    has_rivals: bool,
) -> Flag | None:
    topic, relevance = setting.topic, relation.relevance
    if size < _ENOUGH_TO_JUDGE:
        return None
    if not topic.off_task_below:  # no class to compare with, but there may be a task
        return Flag.OFF_TASK if lacks_task else None
    is_foreign = size >= _ENOUGH_TO_DECLINE and relation.novelty > topic.typical_novelty + _FOREIGN
    if is_foreign and relevance < _FAR_OFF_TASK * topic.off_task_below:
        return Flag.OTHER_TASK
    if setting.task and not has_rivals and relation.novelty > topic.typical_novelty:
        # With no other task to compare, many strange words must tell against a few key words.
        trust = topic.essays / (topic.essays + _SMALL_CLASS)
        relevance *= ((1 - relation.novelty) / (1 - topic.typical_novelty)) ** trust
    return Flag.OFF_TASK if is_misfiled or relevance < topic.off_task_below else None


def _without(words: Words, cut: Mask) -> Words:
    """The essays that lose something are read anew."""
    changed = words.by_essay.maxima(cut).nonzero()[0].tolist()
    if not changed:
        return words
    essays = list(words.document.essays)
    texts = [discounts.without(essays[i], cut[words.by_essay.slices[i]]) for i in changed]
    shorter = words.document.language.parse_together(texts)
    for document in words.document, shorter:  # the dearest column, and most of it still holds
        document.tokens_by_essay.hand_down(document, document.essays, "pair_counts")
    for index, essay in zip(changed, shorter.essays, strict=True):
        essays[index] = essay
    return Words(Document.join(essays))
