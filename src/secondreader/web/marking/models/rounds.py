"""Rounds of moderation."""

from __future__ import annotations

import math
import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from secondreader.reports.pages import percent
from secondreader.translation import _
from secondreader.web.accounts.models import User
from secondreader.web.courses.models import Assignment
from secondreader.web.marking.models.essays import Essay


class Round(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="rounds")
    pool = models.ManyToManyField(Assignment, related_name="pooled_rounds")  # itself among them
    number = models.PositiveIntegerField()
    created = models.DateTimeField(default=timezone.now)
    is_open = models.BooleanField(default=True)
    steps = models.PositiveSmallIntegerField()  # how far apart two grades are to count as deviant
    boundary = models.TextField(blank=True)  # or else the grade that they lie on either side of
    expected_found = models.FloatField(null=True)
    fewest_expected = models.FloatField(null=True)  # the ends of its 95% interval
    most_expected = models.FloatField(null=True)
    notes = models.JSONField(default=dict)  # by language

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self) -> str:
        return reverse("marking:round", args=[self.pk])

    @property
    def expected(self) -> str:
        """The interval, since before any blind grade one figure can be several times off."""
        if self.fewest_expected is not None and self.most_expected is not None:
            low, high = math.floor(self.fewest_expected), math.ceil(self.most_expected)
            return _("{low} to {high}", low=low, high=high)
        if self.expected_found is not None:
            return _("very roughly {count}", count=round(self.expected_found))
        return ""


class Doubt(models.Model):
    """A round's view of one grade. It keeps every essay's, to correct for its own selection."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="doubts")
    essay = models.ForeignKey(Essay, models.CASCADE, related_name="doubts")
    grade = models.TextField()
    expected = models.FloatField(null=True)
    probability = models.FloatField(null=True)  # of having been chosen, in this round or before


def new_code() -> str:
    """Consonants only, so that it spells nothing and no spreadsheet takes it for a number."""
    return "".join(secrets.choice("BCDFGHJKLMNPQRSTVWXZ") for _letter in range(10))


class Remark(models.Model):
    """An essay chosen for blind re-marking. Its marker knows it by `code` alone."""

    # Deleting a pooled round's own assignment must not take other classes' blind grades with it.
    round = models.ForeignKey(Round, models.RESTRICT, related_name="remarks")
    essay = models.OneToOneField(Essay, models.CASCADE, related_name="remark")
    code = models.CharField(max_length=10, unique=True, default=new_code)
    at_random = models.BooleanField()
    risk = models.FloatField(null=True)
    reason = models.JSONField(default=dict)  # by language
    first_grade = models.TextField()

    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="remarks")
    marker = models.CharField(max_length=255, blank=True)  # with no `user`, they get a packet
    grade = models.TextField(blank=True)
    comment = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=1)
    settled = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]  # most doubtful first: never the order that a marker sees

    def get_absolute_url(self) -> str:
        return reverse("marking:settle", args=[self.pk])

    @property
    def shown_risk(self) -> str:
        """Never 0% or 100%: nothing here is certain."""
        if self.risk is None:
            return ""
        sign = "< " if self.risk < 0.01 else "> " if self.risk > 0.99 else ""
        return sign + percent(min(max(self.risk, 0.01), 0.99))
