from allauth.account.models import EmailAddress, EmailConfirmation
from django.contrib.admin.models import LogEntry

from trainer.accounts.export import Exported, Withheld
from trainer.accounts.models import ApiToken, Mail, SignInLink, User
from trainer.core.models import IdempotentCall

TABLES = [
    Exported(User, by="pk", without=["password", "folded_name", "namesake", "closed_at"]),
    Exported(EmailAddress, by="user"),
    Exported(ApiToken, by="user", without=["digest"]),
    Exported(Mail, by="user", without=["body", "error"]),
    Withheld(SignInLink, "a secret"),
    Withheld(EmailConfirmation, "a secret"),
    Withheld(IdempotentCall, "copies of the last day's replies"),
    Withheld(LogEntry, "what staff did in the admin, to other people's accounts"),
    Withheld(User.groups.through, "the site's set-up"),
    Withheld(User.user_permissions.through, "the site's set-up"),
]
