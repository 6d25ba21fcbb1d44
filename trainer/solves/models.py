"""The database is the truth about a job: a solve, its chunks, and the workers that run them."""

from dataclasses import replace
from datetime import timedelta
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

import solver
from trainer.analysis.models import Analysis
from trainer.solves import conf


class Queue(models.TextChoices):
    INTERACTIVE = "interactive"
    BULK = "bulk"


class SolveQuerySet(models.QuerySet["Solve"]):
    def of(self, user: Any) -> Self:
        """The solves that a player asked for, newest first."""
        return self.filter(owner=user, purpose="").order_by("-pk")

    def unfinished(self) -> Self:
        return self.filter(status__in=[Solve.Status.QUEUED, Solve.Status.RUNNING])


class Solve(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Origin(models.TextChoices):
        WORKER = "worker", "Solved on request"
        INSTANT = "instant", "Instant estimate"
        EXACT = "exact", "Scored exactly"
        HISTORY = "history", "From your history"
        LIBRARY = "library", "From a library"

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="solves")
    request = models.JSONField()
    prices = models.JSONField(
        default=dict, blank=True, help_text="Of Fantasyland, where they are not the engine's own."
    )
    format = models.CharField(max_length=40)
    effort = models.CharField(max_length=10)
    position_key = models.CharField(max_length=64)
    engine = models.CharField(max_length=200)

    queue = models.CharField(max_length=12, choices=Queue, default=Queue.INTERACTIVE)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.WORKER)
    purpose = models.CharField(max_length=40, blank=True, help_text="The finish hook's name; empty for a player's own.")
    context = models.JSONField(default=dict, blank=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    progress = models.FloatField(default=0)
    outputs = models.JSONField(default=list, blank=True, help_text="Of the chunks counted so far, merged.")
    analysis = models.ForeignKey(Analysis, models.PROTECT, null=True, blank=True, related_name="+")
    error = models.CharField(max_length=300, blank=True)

    charged = models.BooleanField(default=False)
    refunded = models.BooleanField(default=False)

    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = SolveQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["owner", "purpose", "position_key", "engine", "id"], name="solve_of_position"),
            models.Index(fields=["owner", "purpose", "id"], name="solve_history"),
            models.Index(fields=["status", "engine"], name="solve_by_status"),
            models.Index(fields=["created_at", "status"], name="solve_by_day"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(status="done", analysis__isnull=False) | (~Q(status="done") & Q(analysis__isnull=True)),
                name="solve_has_analysis_when_done",
            ),
            models.CheckConstraint(
                condition=Q(refunded=False) | Q(charged=True, status__in=["failed", "cancelled"]),
                name="solve_refunded_only_if_undelivered",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.request['hand']} ({self.format}, {self.effort})"

    def get_absolute_url(self) -> str:
        return reverse("solves:detail", args=[self.pk])

    @property
    def is_finished(self) -> bool:
        return self.status not in (self.Status.QUEUED, self.Status.RUNNING)

    @property
    def ledger_reference(self) -> str:
        return f"solve:{self.pk}"

    @property
    def asked(self) -> solver.SolveRequest:
        request = solver.parse_request(self.request)
        return request.with_rules(request.position.rules.at_prices(self.prices))

    @property
    def work(self) -> solver.SolveRequest:
        """What the workers solve. Every set is kept, so that the analysis serves any `top`."""
        return replace(self.asked, top=None)

    @property
    def figures(self) -> solver.Result | None:
        """In the suits asked. A result that was reused keeps the effort and seed that really made it."""
        asked = self.asked
        return self.analysis.shown_as(asked.position).first(asked.top) if self.analysis else None

    @property
    def result(self) -> dict[str, Any] | None:
        """The same, as JSON."""
        return figures.to_json() if (figures := self.figures) else None


class Refinement(models.Model):
    """Rollouts that add to an analysis: of one set beside its best, or a whole solve where it has only estimates."""

    base = models.ForeignKey(Analysis, models.CASCADE, related_name="refinements", db_index=False)
    board = models.CharField(max_length=48, blank=True, help_text="In the base's suits. Empty for a whole solve.")
    solve = models.ForeignKey(Solve, models.CASCADE, null=True, related_name="+", help_text="While it is under way.")
    analysis = models.ForeignKey(Analysis, models.PROTECT, null=True, related_name="+")
    leads = models.BooleanField(default=False, help_text="The set beat the base's best.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["base", "board"], name="refined_once")]

    def __str__(self) -> str:
        return self.board or "every set"


class Lane(models.Model):
    """One user's work of one kind. Workers serve the lanes of a queue in turn."""

    name = models.CharField(max_length=80, unique=True)
    queue = models.CharField(max_length=12, choices=Queue)
    served_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class ChunkQuerySet(models.QuerySet["Chunk"]):
    def waiting_in(self, queue: str) -> Self:
        return self.filter(state=Chunk.State.WAITING, lane__queue=queue)


class Chunk(models.Model):
    """Under a second of a solve's work. It is deleted in the transaction that counts its output."""

    class State(models.TextChoices):
        WAITING = "waiting"
        CLAIMED = "claimed"

    solve = models.ForeignKey(Solve, models.CASCADE, related_name="chunks")
    lane = models.ForeignKey(Lane, models.PROTECT, related_name="chunks", db_index=False)
    work = models.JSONField(null=True, help_text="Null for the step that plans the next round.")

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    token = models.UUIDField(null=True)
    lease_ends_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    objects = ChunkQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["lane", "state", "solve", "id"], name="chunk_next_in_lane"),
            models.Index(fields=["state", "lease_ends_at"], name="chunk_by_lease"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=~Q(state="claimed") | Q(token__isnull=False, lease_ends_at__isnull=False),
                name="claimed_chunk_has_a_lease",
            )
        ]

    def __str__(self) -> str:
        return f"chunk {self.pk} of solve {self.solve_id}"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        now = timezone.now()
        lately = now - timedelta(seconds=conf.SILENCE_SECONDS), now + conf.CLOCK_SLACK
        return self.filter(seen_at__range=lately, processes__gt=0)


class Worker(models.Model):
    """A heartbeat. The embedded broker has no remote control through which to ask."""

    name = models.CharField(max_length=255, unique=True)
    processes = models.PositiveSmallIntegerField(help_text="Zero once it has shut down.")
    engines = models.JSONField()
    started_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class Chore(models.Model):
    """When a piece of periodic work is next due. Moving the time on is what claims a run."""

    name = models.CharField(max_length=80, unique=True)
    due_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
