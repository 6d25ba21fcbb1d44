from django.conf import settings
from django.db import models


class Reserve(models.Model):
    """New hands for the days ahead. Those that are not set offline stay, so a player with a signal is dealt no more."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    terms = models.JSONField(default=dict, help_text="What they were dealt from.")
    spots = models.JSONField(default=list, help_text="Their ids, in order.")

    def __str__(self) -> str:
        return f"{len(self.spots)} hands"


class Reminder(models.Model):
    """A player's wish for mail on a day with no practice."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="reminder")
    hour = models.PositiveSmallIntegerField(help_text="In the player's time zone.")
    last_day = models.DateField(null=True, help_text="The last day that was dealt with, by mail or by practice.")

    def __str__(self) -> str:
        return f"{self.hour:02}:00"
