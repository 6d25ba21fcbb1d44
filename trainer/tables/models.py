"""A table of bots, and the hands that it deals. Once one is over, the hands app reviews it."""

from functools import cached_property, partial
from typing import Final

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from solver.against_bots import PLAYER, Bot, Deal
from solver.game.cards import card_name, cards_of
from solver.game.notation import parse_board, parse_cards
from solver.game.position import Position
from solver.game.record import HandRecord
from solver.game.rules import Rules, parse_rules
from solver.study.level import BANDS, bot_set
from solver.study.review import choices
from trainer.analysis.graded import GradedSet
from trainer.core import chance
from trainer.hands import models as reviewed

MOST_TABLES: Final = 50


class Table(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tables")
    session = models.OneToOneField(reviewed.Session, models.CASCADE, related_name="table")
    format = models.CharField(max_length=40)
    house = models.JSONField(default=dict, blank=True)
    stack = models.FloatField(null=True, blank=True)
    stacks = models.JSONField(null=True, help_text="Table stakes, by seat.")
    button_stays = models.BooleanField(default=False, help_text="While anyone is in Fantasyland.")
    bots = models.PositiveSmallIntegerField()
    band = models.CharField(max_length=20, blank=True, help_text="That the bots play at. Empty for Setwise's best.")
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
    def named_stacks(self) -> list[tuple[str, float]]:
        return list(zip(self.names, self.stacks or (), strict=False))

    @property
    def names(self) -> list[str]:
        return ["You", *(f"Bot {seat}" if self.bots > 1 else "Bot" for seat in range(1, self.bots + 1))]

    @property
    def bot(self) -> Bot:
        return partial(bot_set, band=BANDS.get(self.band), rng=chance.generator())

    def latest_hand(self) -> "Hand":
        return self.hands.latest("number")

    def finished_hands(self) -> "models.QuerySet[Hand]":
        return self.hands.filter(showdown__isnull=False).select_related("played").order_by("-number")


class Hand(models.Model):
    """`deck` and `placed` hold cards that the player may not see: never serialize them."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="hands")
    number = models.PositiveIntegerField()
    button = models.PositiveSmallIntegerField()
    fantasy = models.JSONField(help_text="By seat: the cards dealt in Fantasyland, or 0.")
    prices = models.JSONField(default=dict, help_text="Of Fantasyland, when it was dealt.")
    is_taken_up = models.BooleanField(default=False, help_text="From a position that the player had been studying.")
    deck = models.JSONField()
    placed = models.JSONField(default=list)
    showdown = models.JSONField(null=True, blank=True)
    played = models.OneToOneField(reviewed.Hand, models.CASCADE, null=True, related_name="deal")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["table", "number"], name="hand_number_once"),
            models.UniqueConstraint(fields=["table"], condition=Q(showdown__isnull=True), name="one_hand_in_play"),
        ]

    def __str__(self) -> str:
        return f"hand {self.number} of table {self.table_id}"

    @property
    def rules(self) -> Rules:
        return self.table.rules.at_prices(self.prices)

    @property
    def start(self) -> HandRecord:
        stacks = self.table.stacks and tuple(self.table.stacks)
        return HandRecord(self.rules, tuple(self.fantasy), self.button, self.table.stack, stacks=stacks)

    @property
    def deal(self) -> Deal:
        """As far as it has been played."""
        start, deck = self.start, [cards_of(parse_cards(name, jokers=True))[0] for name in self.deck]
        return Deal.replayed(start, deck, (parse_board(text, start.rules.format) for text in self.placed))

    @deal.setter
    def deal(self, deal: Deal) -> None:
        self.deck, self.placed = list(map(card_name, deal.deck)), list(map(str, deal.boards))

    @property
    def turn(self) -> str:
        """Names the moment, so that a set sent twice, or from a stale tab, is told from a new one."""
        return f"{self.number}.{len(self.placed)}"

    @property
    def finished(self) -> reviewed.Hand:
        assert self.played is not None
        return self.played

    def last_set(self) -> GradedSet | None:
        return (self.played.decisions if self.played else self.moves).last()


class Move(GradedSet):
    """One of the player's sets in a hand that is still in play. At the showdown it becomes a `hands.Decision`."""

    hand = models.ForeignKey(Hand, models.CASCADE, related_name="moves", db_index=False)

    class Meta:
        ordering = ["street"]
        constraints = [models.UniqueConstraint(fields=["hand", "street"], name="one_move_a_street")]
        indexes = GradedSet.Meta.indexes

    def __str__(self) -> str:
        return f"{self.title} of {self.hand}"

    @cached_property
    def position(self) -> Position:
        return choices(self.hand.deal.record, PLAYER)[self.street].position

    @property
    def is_estimate(self) -> bool:
        return self.verdict.yours.method != "exact"
