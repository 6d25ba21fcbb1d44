"""A table of bots, its hands, and the player's decisions in each."""

from typing import Final

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

import solver
from solver.game.cards import cards_of
from solver.game.notation import parse_board, parse_cards
from solver.game.position import Position
from solver.game.record import HandRecord, next_position, play_out
from solver.game.rules import Rules, parse_rules
from solver.study.grading import Grade, Verdict
from trainer.analysis.models import Analysis

PLAYER: Final = 0  # seats run clockwise from the player's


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

    class RolloutStatus(models.TextChoices):
        NONE = "none"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    table = models.ForeignKey(Table, models.CASCADE, related_name="hands")
    number = models.PositiveIntegerField()
    button = models.PositiveSmallIntegerField()
    fantasy = models.JSONField(help_text="By seat: the cards dealt in Fantasyland, or 0.")
    prices = models.JSONField(default=dict, help_text="Of Fantasyland, when it was dealt.")
    deck = models.JSONField()
    placed = models.JSONField(default=list)
    showdown = models.JSONField(null=True, blank=True)
    rollout = models.CharField(max_length=10, choices=RolloutStatus, default=RolloutStatus.NONE)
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

    @property
    def rules(self) -> Rules:
        return self.table.rules.at_prices(self.prices)

    @property
    def cards(self) -> list[int]:
        return [cards_of(parse_cards(name, jokers=True))[0] for name in self.deck]

    def record(self) -> HandRecord:
        """As far as it has been played. It holds the bots' discards."""
        start = HandRecord(self.rules, tuple(self.fantasy), self.button, self.table.stack)
        boards = (parse_board(text, start.rules.format) for text in self.placed)
        return play_out(start, self.cards, lambda seat, position: next(boards, None))

    def next_position(self) -> Position:
        return next_position(self.record(), self.cards)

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
    analysis = models.ForeignKey(Analysis, models.PROTECT, null=True, related_name="+", help_text="Its paid solve.")

    class Meta:
        ordering = ["street"]
        constraints = [models.UniqueConstraint(fields=["hand", "street"], name="one_decision_a_street")]

    def __str__(self) -> str:
        return f"{self.title} of {self.hand}"

    @property
    def position(self) -> Position:
        return solver.parse_request(self.request).position.with_rules(self.hand.rules)

    @property
    def verdict(self) -> Verdict:
        return Verdict(solver.Candidate.from_json(self.yours), solver.Candidate.from_json(self.best))

    @property
    def grade(self) -> Grade:
        return self.verdict.grade

    @property
    def loss(self) -> float:
        return self.yours["loss"]

    @property
    def is_miss(self) -> bool:
        return self.verdict.is_miss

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

    def take_figures(self, verdict: Verdict) -> None:
        self.yours, self.best = verdict.yours.to_json(), verdict.best.to_json()
