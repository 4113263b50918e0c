"""Writing files safely: whole or not at all, and under names that any system takes."""

import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only if the block ends well."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def safe_name(wanted: str, taken: set[str]) -> str:
    """A name without an ending, unlike those `taken` even where case is ignored. It joins them."""
    name = re.sub(r"[^\w -]+", "_", wanted).strip()[:60] or "essay"
    if name.casefold() in taken or re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", name):
        name += f".{len(taken)}"  # no other name has a dot
    taken.add(name.casefold())
    return name
