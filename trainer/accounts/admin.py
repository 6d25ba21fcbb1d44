from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.db.models import QuerySet
from django.http import HttpRequest

from trainer.accounts import services
from trainer.accounts.models import User


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    list_display = ["username", "email", "date_joined", "is_active", "is_staff"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "time_zone", "wants_mail"]}),
        ("Permissions", {"fields": ["is_active", "is_staff", "is_superuser", "groups", "user_permissions"]}),
        ("Dates", {"fields": ["date_joined", "last_login"]}),
    ]
    readonly_fields = ["date_joined", "last_login"]  # the trial and its allowance count from the first

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Read-only records, such as the ledger, go with their account."""
        listed, counts, _, protected = super().get_deleted_objects(objs, request)
        return listed, counts, set(), protected

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        services.delete_account(user=obj, confirmation=obj.username)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            self.delete_model(request, user)
