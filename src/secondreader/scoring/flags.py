"""What the guards may have to say of an essay."""

from enum import StrEnum

from secondreader.translation import _, later


class Flag(StrEnum):
    EMPTY = "empty"
    OTHER_LANGUAGE = "other_language"
    GIBBERISH = "gibberish"
    JUMBLED = "jumbled"
    NO_OWN_WORK = "no_own_work"
    OTHER_TASK = "other_task"
    OFF_TASK = "off_task"
    REPEATED = "repeated"
    COPIED = "copied"
    UNRELATED = "unrelated"
    STUFFED = "stuffed"
    NONSENSE = "nonsense"
    OVERLONG = "overlong"

    @property
    def declines(self) -> bool:
        """Whether a grade would mean nothing."""
        return self in _DECLINING

    @property
    def message(self) -> str:
        return _((_DECLINING | _WARNING)[self])


_DECLINING = {
    Flag.EMPTY: later("There is no text to score."),
    Flag.OTHER_LANGUAGE: later("The text is unreadable or not in the expected language."),
    Flag.GIBBERISH: later("Most of the text is not made of words."),
    Flag.JUMBLED: later("The words are in no readable order."),
    Flag.NO_OWN_WORK: later("Nothing is left once copied or irrelevant text is set aside."),
    Flag.OTHER_TASK: later("The essay seems to answer another task."),
}
_WARNING = {
    Flag.OFF_TASK: later("The essay has little to do with the task."),
    Flag.REPEATED: later("Repeated text was counted only once."),
    Flag.COPIED: later("Text copied from the task or its sources was not counted."),
    Flag.UNRELATED: later("A passage that seems empty, or unrelated to the rest, was not counted."),
    Flag.STUFFED: later("Words that are only listed, or do not fit in, were not counted."),
    Flag.NONSENSE: later("A passage that is unreadable or in another language was not counted."),
    Flag.OVERLONG: later(
        "The essay is far longer than the model is used to, so any grade may fit."
    ),
}
