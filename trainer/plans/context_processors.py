from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from trainer.plans.access import access_for


def access(request: HttpRequest) -> dict[str, Any]:
    """Give templates `access`. It costs a query only on pages that use it."""
    return {"access": SimpleLazyObject(lambda: access_for(getattr(request, "user", None)))}
