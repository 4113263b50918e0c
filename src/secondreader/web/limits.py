"""How much, and how often. docs/administrator.md lists these."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from secondreader.errors import UserError
from secondreader.translation import _n
from secondreader.web.accounts.models import Attempt

MEGABYTE = 2**20
REQUEST_BYTES = 256 * MEGABYTE  # a teacher's class archive
ESSAY_FILE_BYTES = 20 * MEGABYTE
KEPT_FILE_BYTES = 250 * MEGABYTE  # all the files behind one user's drafts
STUDENT_REQUEST_BYTES = 2 * ESSAY_FILE_BYTES
SOURCES = 20  # for one assignment
DRAFTS_KEPT = 200  # for one author on one assignment
GROUPS = 12  # of key words
DRAFT_CHARACTERS = 2_000_000


class TooOften(UserError):
    pass


@dataclass(frozen=True)
class Rate:
    """At most `count` uses in any `minutes`, for each subject: a user, a name or an address."""

    name: str
    count: int
    minutes: int

    @transaction.atomic
    def spend(self, subject: object) -> None:
        """Count one use, or raise `TooOften`."""
        now = timezone.now()
        Attempt.objects.filter(expires__lte=now).delete()
        earlier = Attempt.objects.filter(key=self._key(subject))
        if earlier.count() >= self.count:
            wait = earlier.earliest("expires").expires - now
            raise TooOften(
                _n(
                    "Too many tries. Wait {count} minute, then try again.",
                    "Too many tries. Wait {count} minutes, then try again.",
                    math.ceil(wait.total_seconds() / 60),
                )
            )
        expires = now + timedelta(minutes=self.minutes)
        Attempt.objects.create(key=self._key(subject), expires=expires)

    def refund(self, subject: object) -> None:
        """Take back the latest use."""
        latest = Attempt.objects.filter(key=self._key(subject)).order_by("-id")[:1]
        Attempt.objects.filter(pk__in=latest).delete()

    def forget(self, subject: object) -> None:
        Attempt.objects.filter(key=self._key(subject)).delete()

    def _key(self, subject: object) -> str:
        # Hashed, since people type passwords into the username field.
        return salted_hmac(self.name, str(subject), algorithm="sha256").hexdigest()


# A whole school may share one address, so limits by address are wide.
LOGINS_BY_NAME = Rate("login", 10, 10)
LOGINS_BY_ADDRESS = Rate("login address", 300, 10)
NEW_ACCOUNTS = Rate("new account", 1000, 60)
DRAFTS = Rate("draft", 30, 10)
CHOICES = Rate("choice about feedback", 200, 10)
CLASS_UPLOADS = Rate("class upload", 200, 60)  # an exam board brings in many at a sitting
MODEL_UPLOADS = Rate("model upload", 30, 60)
TEXTS = Rate("task or reference text", 100, 60)
