from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from trainer.libraries.generation import delete_library
from trainer.libraries.models import Library


@admin.register(Library)
class LibraryAdmin(admin.ModelAdmin):
    """Staff may rename, unshare and delete a library. Its figures only come from the solver or a file."""

    list_display = ("name", "format", "size", "source", "owner", "shared", "effort", "created_at")
    list_filter = ("source", "format", "shared")
    list_select_related = ("owner",)
    search_fields = ("name", "slug", "owner__username")
    readonly_fields = ("slug", "format", "house", "source", "owner", "size", "engine", "effort", "seed")
    fields = ("name", "shared", *readonly_fields)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_readonly_fields(self, request: HttpRequest, obj: Library | None = None) -> tuple[str, ...]:
        return self.readonly_fields if obj and obj.owner_id else (*self.readonly_fields, "shared")

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        # The stock page would list every opening and candidate.
        return [f"{library}, with {library.size:,} openings" for library in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Library) -> None:
        delete_library(library=obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Library]) -> None:
        for library in queryset:
            delete_library(library=library)
