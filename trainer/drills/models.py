import json
from functools import cached_property, lru_cache
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

import solver
from solver.game.cards import format_cards
from solver.game.formats import FORMATS
from solver.game.notation import parse_cards
from solver.game.position import Position
from solver.game.rules import parse_rules
from solver.game.suits import SUIT_MAPS, SuitMap, invert, relabel_board
from solver.study.grading import BEFOREHAND, Verdict, judge
from trainer.analysis.graded import GradedSet
from trainer.analysis.models import Analysis
from trainer.libraries.models import Library, Opening
from trainer.solves import refining

DEFAULT_DAILY_HANDS = 20
FEWEST_DAILY_HANDS = 5
MOST_HANDS = 100
SHORTEST_CLOCK = 5
LONGEST_CLOCK = 600


@lru_cache(maxsize=2048)
def _read_position(request: str) -> Position:
    """At today's prices. A hand is read when it is shown, and again when it is answered."""
    asked = json.loads(request)
    return solver.parse_request(asked).position.with_rules(parse_rules(asked["format"], asked.get("house")))


class Spot(models.Model):
    """A position that can be drilled, on one analysis. It outlives the library or solve that it came from."""

    request = models.JSONField(help_text="The position, as the fields of a solve request.")
    key = models.CharField(max_length=64, db_index=True, help_text="The same for the position in any suits.")
    format = models.CharField(max_length=20)
    kind = models.CharField(max_length=12)
    street = models.PositiveSmallIntegerField()
    seat = models.CharField(max_length=6)
    players = models.PositiveSmallIntegerField(default=2)
    facing_fantasy = models.BooleanField(default=False)
    themes = models.PositiveIntegerField(help_text="One bit for each theme of an opening.")
    gap = models.FloatField(help_text="Points between the best set and the next.")
    in_stock = models.BooleanField(default=False, help_text="Dealt by the policy's own play, for anyone to drill.")
    scene = models.CharField(max_length=32, blank=True, help_text="The shelf of the stock: see `stock.scene_key`.")
    withheld = models.BooleanField(
        default=False, help_text="Chosen by a player who did not pay to solve it, so its sets are never listed."
    )
    opening = models.ForeignKey(Opening, null=True, on_delete=models.SET_NULL, related_name="+", db_index=False)
    analysis = models.ForeignKey(
        Analysis, on_delete=models.PROTECT, related_name="+", help_text="Only estimates are ever replaced."
    )

    class Meta:
        constraints = (models.UniqueConstraint(fields=["opening", "analysis"], name="one_spot_an_opening"),)
        indexes = (models.Index(fields=["scene"], condition=Q(in_stock=True), name="spot_by_scene"),)

    def __str__(self) -> str:
        return f"{self.request['hand']} to {self.request['board']}"

    @cached_property
    def position(self) -> Position:
        return _read_position(json.dumps(self.request))

    @property
    def stage(self) -> str:
        if self.kind != "street":
            return self.kind
        last = len(FORMATS[self.format].street_counts) - 2
        if self.street == last:
            return Stage.LAST
        return Stage.EARLY if self.street <= last // 2 else Stage.LATE


class DrillSession(models.Model):
    class Kind(models.TextChoices):
        TODAY = "today"
        CUSTOM = "custom"
        LIST = "list"
        RETRY = "retry"
        SAMPLE = "sample"
        TEST = "test"

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        null=True,
        on_delete=models.CASCADE,
        related_name="drill_sessions",
        help_text="Empty for a visitor's hand on the front page.",
    )
    kind = models.CharField(max_length=8, choices=Kind)
    title = models.CharField(max_length=200)
    day = models.DateField(help_text="When it began, in the player's time zone.")
    filters = models.JSONField(default=dict, help_text="What a custom drill asked for, or the terms of a daily one.")
    deal = models.JSONField(default=dict, help_text="Of a whole hand. It holds the deck: never serialize it.")
    endless = models.BooleanField(default=False, help_text="Deals more hands until the player stops.")
    clock = models.PositiveSmallIntegerField(null=True, help_text="Seconds for each hand.")
    tag = models.CharField(max_length=64, blank=True, help_text="Names the list or the visitor's deal.")
    return_url = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-id",)
        constraints = (
            models.UniqueConstraint(fields=["user", "day"], condition=Q(kind="today"), name="one_session_a_day"),
            models.UniqueConstraint(fields=["tag"], condition=Q(kind="sample"), name="one_session_a_sample"),
        )

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("drills:session", args=[self.pk])

    @property
    def repeats_misses(self) -> bool:
        """A missed hand returns once, at the end of a player's session that has an end. A test has no repeats."""
        return not (self.endless or self.user_id is None or self.kind == self.Kind.TEST)


class Question(models.Model):
    """One showing of a spot. Its suits and card order are fixed here, so a reload shows the same hand."""

    class Reason(models.TextChoices):
        NEW = "new"
        REVIEW = "review"
        RETRY = "retry", "Asked for again by the player"
        AGAIN = "again", "Missed earlier in the session"

    session = models.ForeignKey(DrillSession, on_delete=models.CASCADE, related_name="questions", db_index=False)
    number = models.PositiveIntegerField()
    spot = models.ForeignKey(Spot, on_delete=models.PROTECT, related_name="+")
    suit_map = models.PositiveSmallIntegerField(
        help_text="An index of SUIT_MAPS, from the spot's suits to those shown."
    )
    fixed_suits = models.BooleanField(default=False)
    hand = models.CharField(max_length=60, help_text="As shown.")
    reason = models.CharField(max_length=6, choices=Reason)
    why = models.CharField(max_length=200, blank=True)
    stands_for = models.CharField(max_length=64, blank=True, help_text="The idea that it was dealt to test.")
    item = models.BigIntegerField(null=True, help_text="Its id in the list it came from.")
    note = models.TextField(blank=True, help_text="Shown after the answer.")
    grade = models.CharField(max_length=10, blank=True, help_text="Its answer's `mark`. Empty until it has one.")

    may_be_overtaken = True  # unless it was read with word that no later rollouts have found a better set

    class Meta:
        ordering = ("session_id", "number")
        constraints = (models.UniqueConstraint(fields=["session", "number"], name="question_numbered_once"),)

    def __str__(self) -> str:
        return self.hand

    @property
    def suits(self) -> SuitMap:
        return SUIT_MAPS[self.suit_map]

    @cached_property
    def position(self) -> Position:
        """In the suits shown."""
        return self.spot.position.relabel(self.suits)

    @cached_property
    def shown(self) -> dict[str, Any]:
        """The position as a request, with the hand in the order shown."""
        return self.position.to_json() | {"hand": self.hand}

    @property
    def rules_in_words(self) -> list[str]:
        """The format's name, then whatever differs from its usual rules."""
        position = self.position
        stack = [f"Stack {position.stack:g}"] if position.stack else []
        stack += [f"Stacks {' / '.join(f'{each:g}' for each in position.stacks)}"] if position.stacks else []
        return [position.rules.format.name, *position.rules.describe(), *stack]

    @property
    def is_again(self) -> bool:
        return self.reason == self.Reason.AGAIN


class Stage(models.TextChoices):
    OPENING = "opening"
    EARLY = "early", "Early streets"
    LATE = "late", "Late streets"
    LAST = "last", "Last street"
    FANTASYLAND = "fantasyland"
    TAIWANESE = "taiwanese"


class Answer(GradedSet):
    """A set in a drill. Its board and time never change, and its grade at most once."""

    question = models.OneToOneField(Question, on_delete=models.CASCADE, related_name="answer")
    spot = models.ForeignKey(Spot, on_delete=models.PROTECT, related_name="+")
    tag = models.CharField(max_length=64, blank=True)
    item = models.BigIntegerField(null=True)
    client_id = models.CharField(max_length=64, blank=True, help_text="The client's own name for it.")
    is_retry = models.BooleanField(help_text="The player had just seen the answer, so it counts in no average.")
    day = models.DateField(help_text="In the player's time zone.")
    seconds = models.FloatField(null=True)
    late = models.BooleanField(default=False, help_text="The clock had run out.")
    board = models.CharField(max_length=48, help_text="In the spot's suits; the same for suit twins.")
    themes = models.PositiveIntegerField()
    stage = models.CharField(max_length=12, choices=Stage)
    memory_before = models.JSONField(null=True, help_text="The review's state before it, to schedule a new grade from.")
    request = models.JSONField(help_text="The position as shown.")

    class Meta:
        ordering = ("-id",)
        constraints = (
            models.UniqueConstraint(
                fields=["user", "tag", "item"],
                condition=Q(is_retry=False, item__isnull=False),
                name="one_first_try_an_item",
            ),
            models.UniqueConstraint(fields=["user", "client_id"], condition=~Q(client_id=""), name="one_answer_an_id"),
            models.CheckConstraint(condition=Q(loss__gte=0), name="loss_not_negative"),
        )
        indexes = (
            *GradedSet.Meta.indexes,
            models.Index(fields=["user", "-id", "grade"], name="answer_history"),  # with the grade, to count misses
            models.Index(fields=["user", "key"], name="answer_by_key"),
            models.Index(fields=["tag", "user", "item"], name="answer_by_tag"),
            # All that a class's Insight sums, so that it opens no answer's row, and older work costs it nothing.
            models.Index(
                fields=[
                    *("tag", "created_at", "user", "item", "is_retry", "day", "stage", "street"),
                    *("loss", "grade", "sure", "provisional"),
                ],
                condition=Q(is_retry=False, item__isnull=False),
                name="answer_insight",
            ),
            # All that the standings of assigned work read.
            models.Index(
                fields=["tag", "user", "item", "is_retry", "loss", "sure", "provisional", "created_at"],
                condition=Q(is_retry=False, item__isnull=False),
                name="answer_standing",
            ),
        )

    def __str__(self) -> str:
        return f"{self.board}: {self.grade}"

    def get_absolute_url(self) -> str:
        return reverse("drills:answer", args=[self.pk])

    @cached_property
    def position(self) -> Position:
        return solver.parse_request(self.request).position

    @property
    def sorted_hand(self) -> str:
        return format_cards(parse_cards(self.request["hand"], jokers=True))

    def second_look(self) -> Verdict:
        """On the spot's figures. The same set, once it is sure for anyone, is not looked at again."""
        position, board = self.position, self.verdict.yours.board
        alike = Answer.objects.filter(spot=self.spot_id, board=self.board, item__isnull=self.item is None)
        if same := alike.filter(sure=True, provisional=False).first():
            for suits in SUIT_MAPS:
                if same.position.relabel(suits) == position and relabel_board(same.verdict.yours.board, suits) == board:
                    return same.called_verdict.relabel(suits)
        result = refining.figures(self.spot.analysis) if self.item is None else self.spot.analysis.result
        suits = position.suits_onto(result.position)
        return judge(result, relabel_board(board, suits), BEFOREHAND).relabel(invert(suits))


class Review(models.Model):
    """A position that a player has seen or saved, and when it comes back, if it does."""

    class Origin(models.TextChoices):
        PRACTICE = "practice"
        SOLVE = "solve"
        TRAINER = "trainer"
        HAND = "hand"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="reviews", db_index=False)
    key = models.CharField(max_length=64)
    spot = models.ForeignKey(Spot, on_delete=models.PROTECT, related_name="+")
    origin = models.CharField(max_length=8, choices=Origin, default=Origin.PRACTICE)
    due = models.DateField()
    awaited = models.BooleanField(default=False, help_text="It comes back when it is due.")
    missed = models.BooleanField(default=False, help_text="It was missed, and has not been put right since.")
    last_loss = models.FloatField(null=True)
    last_day = models.DateField(null=True, help_text="Empty until it has been drilled.")
    stability = models.FloatField(null=True)
    difficulty = models.FloatField(null=True)

    class Meta:
        ordering = ("due", "id")
        constraints = (models.UniqueConstraint(fields=["user", "key"], name="one_review_a_position"),)
        indexes = (
            models.Index(fields=["user", "due"], condition=Q(awaited=True), name="review_awaited"),
            models.Index(fields=["user", "due", "key"], condition=Q(missed=True), name="review_missed"),
            models.Index(fields=["user", "origin", "due"], name="review_by_origin"),
        )

    def __str__(self) -> str:
        return f"{self.key[:8]} due {self.due}"

    @property
    def is_saved(self) -> bool:
        return self.origin != self.Origin.PRACTICE

    @property
    def memory(self) -> dict[str, Any]:
        last_day = self.last_day and self.last_day.isoformat()
        return {"stability": self.stability, "difficulty": self.difficulty, "last_day": last_day}


class PracticeDay(models.Model):
    """A day's totals, so that charts and streaks cost the same however many answers there are."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="practice_days", db_index=False
    )
    day = models.DateField()
    answers = models.PositiveIntegerField(default=0)
    decisions = models.PositiveIntegerField(default=0, help_text="First tries.")
    loss = models.FloatField(default=0, help_text="Over the first tries.")
    utc_offset = models.SmallIntegerField(null=True, help_text="Minutes, in the time zone of its last answer.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["user", "day"], name="one_total_a_day"),)

    def __str__(self) -> str:
        return str(self.day)


class Routine(models.Model):
    """How a player wants the daily session."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="routine")
    hands = models.PositiveSmallIntegerField(
        default=DEFAULT_DAILY_HANDS, validators=[MinValueValidator(FEWEST_DAILY_HANDS), MaxValueValidator(MOST_HANDS)]
    )
    library = models.ForeignKey(Library, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    topic = models.CharField(max_length=20, blank=True, help_text="One of `daily.TOPICS`.")
    pinned_until = models.DateField(null=True, help_text="The topic's last day.")

    def __str__(self) -> str:
        return f"{self.hands} hands a day"
