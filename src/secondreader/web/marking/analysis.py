"""An assignment's essays as the library's functions take them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from secondreader.feedback import Analyser, Feedback, Submission
from secondreader.web.courses.models import Assignment
from secondreader.web.marking.models import Essay

if TYPE_CHECKING:
    from secondreader import scoring


class Brief:
    """What some assignments in one language asked for, fetched once for many essays."""

    def __init__(self, *assignments: Assignment) -> None:
        self.language = assignments[0].language
        self.assignments = {assignment.pk: assignment for assignment in assignments}
        self.sources = {a.pk: [source.text for source in a.sources.all()] for a in assignments}
        self.tasks = {task.pk: task for a in assignments for task in a.tasks.all()}

    def feedback(self, essay: Essay) -> Feedback:
        return self.feedback_on_each([essay])[0]

    def feedback_on_each(self, essays: list[Essay]) -> list[Feedback]:
        """Analysed anew: what a student dismissed or accepted has no bearing on marking."""
        found: dict[int, Feedback] = {}
        for task in (self.tasks[pk] for pk in {essay.task_id for essay in essays}):
            assignment, own = (
                self.assignments[task.assignment_id],
                [e for e in essays if e.task_id == task.pk],
            )
            analyser = Analyser(
                *(self.language, task.text, assignment.word_limit, assignment.genre),
                sources=self.sources[assignment.pk],
            )
            drafts = [Submission(essay.text.body, essay.text.footnotes) for essay in own]
            found |= zip((essay.pk for essay in own), analyser(drafts), strict=True)
        return [
            found[e.pk].without_spelling() if e.disregard_spelling else found[e.pk] for e in essays
        ]

    def scoring_tasks(self, essays: Iterable[Essay]) -> list[scoring.Task]:
        from secondreader import scoring

        tasks = {}
        for pk, task in self.tasks.items():
            text = "\n\n".join([task.text, *self.sources[task.assignment_id]]).strip()
            # Pooled classes that were set the same words wrote on the same task.
            tasks[pk] = scoring.Task(task.text.strip() or task.title, text)
        return [tasks[essay.task_id] for essay in essays]

    def measure(
        self, essays: Sequence[Essay], progress: Callable[[int, int], None] | None = None
    ) -> scoring.Measured:
        from secondreader import scoring

        return scoring.measure(
            [essay.text.body for essay in essays],
            self.language,
            tasks=self.scoring_tasks(essays),
            disregard_spelling=[essay.disregard_spelling for essay in essays],
            progress=progress,
        )
