from __future__ import annotations

import hashlib
import secrets
from datetime import timedelta
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from secondreader.web.wording import later


class Role(models.TextChoices):
    STUDENT = "student", later("Student")
    TEACHER = "teacher", later("Teacher")
    ADMINISTRATOR = "administrator", later("Administrator")


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(username=User.normalize_username(username or ""))

    def have_an_administrator(self) -> bool:
        return self.filter(role=Role.ADMINISTRATOR, is_active=True).exists()


class User(AbstractBaseUser):
    """An administrator is a teacher who also manages accounts, and reads no one else's course."""

    username = models.CharField(max_length=150, unique=True)
    name = models.CharField(max_length=150)
    role = models.CharField(max_length=20, choices=Role, default=Role.STUDENT)
    language = models.CharField(max_length=10, blank=True)  # blank: the browser's
    is_active = models.BooleanField(default=True)
    joined = models.DateTimeField(default=timezone.now)

    USERNAME_FIELD = "username"
    objects: ClassVar[Users] = Users()

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def normalize_username(cls, username: str) -> str:
        """Phones capitalise the first letter, so case is no part of a username."""
        return super().normalize_username(username).lower()

    @property
    def label(self) -> str:
        """For where namesakes must be told apart."""
        return f"{self.name} ({self.username})"

    @property
    def can_teach(self) -> bool:
        return self.role != Role.STUDENT

    @property
    def is_administrator(self) -> bool:
        return self.role == Role.ADMINISTRATOR


class Request(HttpRequest):
    """The type of a request that has passed the login check."""

    user: User


class Ticket(models.Model):
    """A link that works once: it sets `user`'s password, or else makes an account with `role`.

    Only the token's hash is kept, so that a copy of the database opens no account.
    """

    LIFETIME = timedelta(days=3)

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="tickets")
    role = models.CharField(max_length=20, choices=Role, blank=True)
    issuer = models.CharField(max_length=150, blank=True)  # a name; blank for the command line
    issued = models.DateTimeField(default=timezone.now)
    used = models.DateTimeField(null=True)

    @classmethod
    def issue(cls, *, user: User | None = None, role: str = "", issuer: str = "") -> str:
        """The new link's path. It replaces any earlier link to the same account."""
        if user:
            user.tickets.filter(used=None).delete()
        token = secrets.token_urlsafe(24)
        cls.objects.create(digest=cls.digest_of(token), user=user, role=role, issuer=issuer)
        return reverse("ticket", args=[token])

    @classmethod
    def unused(cls) -> models.QuerySet[Ticket]:
        return cls.objects.filter(used=None, issued__gt=timezone.now() - cls.LIFETIME)

    @staticmethod
    def digest_of(token: str) -> str:
        return hashlib.sha256(token.encode()).hexdigest()


class Attempt(models.Model):
    """One use of something that is rate-limited."""

    key = models.CharField(max_length=64, db_index=True)
    expires = models.DateTimeField(db_index=True)
