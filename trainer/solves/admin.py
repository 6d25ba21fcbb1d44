from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from trainer.solves import services
from trainer.solves.models import Solve


@admin.register(Solve)
class SolveAdmin(admin.ModelAdmin):
    """Read-only, as an edit could part a solve from its chunks or its ledger entry."""

    list_display = ["id", "__str__", "owner", "status", "queue", "purpose", "created_at"]
    list_filter = ["status", "queue", "origin"]
    list_select_related = ["owner"]
    search_fields = ["owner__username"]
    exclude = ["outputs", "analysis"]
    actions = ["cancel"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Solve | None = None) -> bool:
        return False

    @admin.action(description="Cancel the selected solves", permissions=["delete"])
    def cancel(self, request: HttpRequest, queryset: QuerySet[Solve]) -> None:
        self.message_user(request, f"Cancelled {services.cancel_many(queryset)}.")
