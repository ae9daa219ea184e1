import hashlib
import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotation.models import Project, Role


def hashed(secret: str) -> str:
    """Secrets are long and random, so a fast hash keeps a stolen database from yielding them."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Secret(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def issue(self) -> str:
        """Save this under a new secret, which can never be read again."""
        secret = secrets.token_urlsafe(32)
        self.digest = hashed(secret)
        self.save()
        return secret


class Link(Secret):
    """Works once, and is deleted when used."""

    class Purpose(models.TextChoices):
        SET_UP = "set_up"
        SIGN_IN = "sign_in"
        RESET = "reset"
        INVITATION = "invitation"

    purpose = models.CharField(max_length=10, choices=Purpose)
    expires_at = models.DateTimeField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    issuer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.ANNOTATOR)

    def __str__(self) -> str:
        return self.get_purpose_display()


class Token(Secret):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField("what it is for", max_length=100)

    def __str__(self) -> str:
        return self.name
