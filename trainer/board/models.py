import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from solver.game.board import Board
from solver.game.position import Position
from solver.request import parse_position
from trainer.analysis.models import Analysis


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Link(models.Model):
    """A position, or a hand's decisions, that anyone who has the address may try. Deleting it revokes it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="links")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    subject = models.CharField(max_length=64, help_text="Names what is shared, so that sharing it again adds no link.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["owner", "subject"], name="one_link_a_subject")]

    def __str__(self) -> str:
        return f"link {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("board:shared", args=[self.token])

    @property
    def first_position(self) -> Position:
        return self.steps.all()[0].position


class Step(models.Model):
    """One position of a link, with the figures that its owner could see."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="steps")
    number = models.PositiveSmallIntegerField()
    request = models.JSONField()
    played = models.CharField(max_length=60, blank=True, help_text="The set made at the table, in a hand.")
    analysis = models.ForeignKey(Analysis, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["link", "number"], name="step_number_once")]

    def __str__(self) -> str:
        return f"step {self.number} of {self.link}"

    @property
    def position(self) -> Position:
        position = parse_position({name: value for name, value in self.request.items() if value})
        return position.with_rules(position.rules.at_prices(self.analysis.result.position.rules.prices()))

    @property
    def played_board(self) -> Board | None:
        return self.position.parse_placement(self.played) if self.played else None
