from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, QueryDict

from trainer.core.api import as_refusal
from trainer.core.errors import PlanRefusal
from trainer.core.wording import NOT_IN_PLAN


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data. Unlike `request.POST or None`, this binds a post with no fields."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_as_errors(form: BaseForm) -> Iterator[None]:
    """Put a service's refusal on the form, so that the page shows it beside what was typed."""
    try:
        yield
    except Exception as error:
        refusal = as_refusal(error)
        if refusal is None:
            raise
        shown = ValidationError(refusal.message, NOT_IN_PLAN if isinstance(refusal, PlanRefusal) else None)
        form.add_error(refusal.field if refusal.field in form.fields else None, shown)


def keep_upload(form: Any, field: str, text: str) -> str:
    """A browser does not send a file again, so its text goes in the box, where a refused one can be mended."""
    form.data = form.data.copy()
    form.data[field] = kept = text.replace("\0", "\ufffd")
    return kept
