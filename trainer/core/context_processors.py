from django.conf import settings
from django.http import HttpRequest


def install(request: HttpRequest) -> dict[str, bool]:
    return {"mail_configured": settings.MAIL_CONFIGURED, "signup_open": settings.SIGNUP_OPEN}
