import secrets
from dataclasses import replace
from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from solver.game.notation import parse_cards
from solver.game.position import Position
from solver.request import parse_position
from solver.study.review import Choice
from trainer.analysis.models import Analysis


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Link(models.Model):
    """A position, or a hand's decisions, that anyone who has the address may try. Deleting it revokes it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="links")
    hand = models.ForeignKey("hands.Hand", models.CASCADE, null=True, blank=True, related_name="+")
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
    stand_ins = models.CharField(
        max_length=12, blank=True, help_text="Cards of the request that fill in for unknown discards."
    )
    played = models.CharField(max_length=60, blank=True, help_text="The set made at the table, in a hand.")
    analysis = models.ForeignKey(Analysis, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["link", "number"], name="step_number_once")]

    def __str__(self) -> str:
        return f"step {self.number} of {self.link}"

    @cached_property
    def position(self) -> Position:
        """As it is shown, with no stand-in."""
        whole = parse_position({name: value for name, value in self.request.items() if value})
        rules = whole.rules.at_prices(self.analysis.position.rules.prices())
        return replace(whole, rules=rules, hand=whole.hand & ~parse_cards(self.stand_ins))

    def choice(self, typed: str) -> Choice:
        """Raises InputError unless it is a set of these cards."""
        return Choice(self.position, self.position.parse_placement(typed, "set"), parse_cards(self.stand_ins))
