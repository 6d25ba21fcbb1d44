"""A table of bots, its hands, and the player's decisions in each."""

from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from solver.game.rules import Rules, parse_rules
from trainer.drills.grades import MISSES, Grade, grade_of
from trainer.tables.deal import PLAYER, Deal


class Table(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tables")
    format = models.CharField(max_length=40)
    house = models.JSONField(default=dict, blank=True)
    stack = models.FloatField(null=True, blank=True)
    bots = models.PositiveSmallIntegerField()
    score = models.JSONField(help_text="The running score by seat, the player's first.")
    hands_played = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    played_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-played_at", "-pk"]
        constraints = [models.CheckConstraint(condition=Q(bots__gte=1), name="table_has_a_bot")]

    def __str__(self) -> str:
        return f"table {self.pk} ({self.format})"

    def get_absolute_url(self) -> str:
        return reverse("tables:play", args=[self.pk])

    @property
    def rules(self) -> Rules:
        return parse_rules(self.format, self.house)

    @property
    def names(self) -> list[str]:
        return ["You", *(f"Bot {seat}" if self.bots > 1 else "Bot" for seat in range(1, self.bots + 1))]

    def latest_hand(self) -> "Hand":
        return self.hands.latest("number")

    def finished_hands(self) -> "models.QuerySet[Hand]":
        return self.hands.filter(showdown__isnull=False).order_by("-number")


class Hand(models.Model):
    """`deck` and `placed` hold cards that the player may not see: never serialize them."""

    class Rollout(models.TextChoices):
        NONE = "none"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    table = models.ForeignKey(Table, models.CASCADE, related_name="hands")
    number = models.PositiveIntegerField()
    button = models.PositiveSmallIntegerField()
    fantasy = models.JSONField(help_text="By seat: the cards dealt in Fantasyland, or 0.")
    deck = models.JSONField()
    placed = models.JSONField(default=list)
    showdown = models.JSONField(null=True, blank=True)
    rollout = models.CharField(max_length=10, choices=Rollout, default=Rollout.NONE)
    rollout_attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["table", "number"], name="hand_number_once"),
            models.UniqueConstraint(fields=["table"], condition=Q(showdown__isnull=True), name="one_hand_in_play"),
            models.CheckConstraint(
                condition=Q(rollout="none") | Q(showdown__isnull=False), name="rolled_out_after_showdown"
            ),
        ]

    def __str__(self) -> str:
        return f"hand {self.number} of table {self.table_id}"

    def get_absolute_url(self) -> str:
        return reverse("tables:review", args=[self.table_id, self.number])

    def deal(self) -> Deal:
        return Deal(self.table.rules, self.table.stack, self.button, self.fantasy, self.deck, list(self.placed))

    @property
    def turn(self) -> str:
        """Names the moment, so that a set sent twice, or from a stale tab, is told from a new one."""
        return f"{self.number}.{len(self.placed)}"

    @property
    def points(self) -> float | None:
        return self.showdown["points"][PLAYER] if self.showdown else None

    @property
    def ledger_reference(self) -> str:
        return f"trainer-hand:{self.pk}:{self.rollout_attempts}"


class Decision(models.Model):
    hand = models.ForeignKey(Hand, models.CASCADE, related_name="decisions")
    street = models.PositiveSmallIntegerField(help_text="0 for the opening.")
    request = models.JSONField(help_text="The position as the player saw it.")
    key = models.CharField(max_length=64)
    board = models.CharField(max_length=60)
    yours = models.JSONField()
    best = models.JSONField()
    rolled_out = models.BooleanField(default=False, help_text="Until then the two candidates are a quick estimate.")
    result = models.JSONField(null=True, blank=True, help_text="The whole solve, from which a drill can be made.")

    class Meta:
        ordering = ["street"]
        constraints = [models.UniqueConstraint(fields=["hand", "street"], name="one_decision_a_street")]

    def __str__(self) -> str:
        return f"{self.title} of {self.hand}"

    @property
    def grade(self) -> Grade:
        return grade_of(self.yours)

    @property
    def loss(self) -> float:
        return self.yours["loss"]

    @property
    def is_miss(self) -> bool:
        return self.grade in MISSES

    @property
    def is_estimate(self) -> bool:
        return not self.rolled_out and self.yours["method"] != "exact"

    @property
    def in_fantasy(self) -> bool:
        return bool(self.hand.fantasy[PLAYER])

    @property
    def title(self) -> str:
        if self.street:
            return f"Street {self.street + 1}"
        return "Fantasyland" if self.in_fantasy else "The set" if self.request["format"] == "taiwanese" else "Opening"

    def take_figures(self, figures: dict[str, Any]) -> None:
        self.yours, self.best = figures["yours"], figures["best"]
