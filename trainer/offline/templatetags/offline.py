from django import template

from trainer.accounts import mail
from trainer.accounts.models import User

register = template.Library()


@register.filter
def takes_mail(user: User) -> bool:
    return mail.can_mail(user)


@register.simple_tag
def hours_of_the_day() -> range:
    return range(24)
