"""Whose a file is, as far as its place in a class's folder or archive tells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?P<name>[^_\s]+(?:[_-]+[^\W\d_]+)*?)(?:_(?:LATE|late))?_(?P<id>\d+)"
    r"_(?:\d{4,}_.+|(?:text|link)\.html)"
)
_PERSON = re.compile(r"[^\W\d_]+(?:[ ,.'’_-]+[^\W\d_]+)+")
_JUNK = re.compile(
    r"(?:^|/)(?:\.|~\$|__MACOSX/|(?:thumbs\.db|desktop\.ini|icon\r)$)|\.tmp$|~$"
    r"|_files/(?!$|.*\.(?:docx?|odt|pdf|rtf|md|txt|zip)$)",
    re.IGNORECASE,
)
_FILES_PER_STUDENT = 3


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    filed: bool = False  # whether the file was filed under the student, and not just named so


def is_junk(path: str) -> bool:
    """Hidden files, Word's lock files, and the pictures and scripts of a saved web page."""
    return bool(_JUNK.search(path))


def identify(paths: Sequence[str]) -> list[Student]:
    """The student of each path. Files of one student get equal answers."""
    files = [PurePosixPath(path) for path in paths]
    found = [_MOODLE.search(path) for path in paths]
    canvas = [_CANVAS.fullmatch(file.name) for file in files]
    if _is_canvas(canvas):
        found = [moodle or other for moodle, other in zip(found, canvas, strict=True)]
    plain = _by_folder(files) or by_file_name(files)
    return [
        Student(match["id"], match["name"], filed=True) if match else student
        for match, student in zip(found, plain, strict=True)
    ]


def _is_canvas(matches: Sequence[re.Match[str] | None]) -> bool:
    """Many a teacher's own names have two numbers too, but not one of them for each name."""
    pairs = {(match["id"], match["name"]) for match in matches if match}
    ids, names = {id for id, _name in pairs}, {name for _id, name in pairs}
    matching = sum(map(bool, matches))
    varied = len(names) > len(pairs) / 2 and matching <= len(pairs) * _FILES_PER_STUDENT
    return matching > len(matches) / 2 and len(ids) == len(pairs) and varied


def _by_folder(files: Sequence[PurePosixPath]) -> list[Student]:
    """A folder for each student, as Teams and shared drives keep a class."""
    depth = 0
    while all(len(file.parts) > depth + 1 for file in files) and files:
        folders = [file.parts[depth] for file in files]
        counts = Counter(folders)
        if len(counts) > 1:
            few_files = len(files) <= len(counts) * _FILES_PER_STUDENT
            same_names = len({file.stem for file in files}) < len(files)
            if few_files and (
                same_names or all(_PERSON.fullmatch(name) and name[0].isupper() for name in counts)
            ):
                return [Student(folder, folder, filed=True) for folder in folders]
            break
        depth += 1
    return []


def by_file_name(files: Sequence[PurePosixPath]) -> list[Student]:
    """The name without its ending is the id, unless more of the path is needed to tell it apart."""
    stems, names = Counter(file.stem for file in files), Counter(file.name for file in files)
    return [
        Student(
            file.stem
            if stems[file.stem] == 1
            else file.name
            if names[file.name] == 1
            else str(file),
            file.stem,
        )
        for file in files
    ]
