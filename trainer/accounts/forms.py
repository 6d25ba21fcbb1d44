from django import forms
from django.http import HttpRequest

from trainer.accounts.models import User, time_zones


class SignupExtras(forms.Form):
    """The browser fills the time zone in, so that days and streaks are right from the start."""

    time_zone = forms.CharField(required=False, widget=forms.HiddenInput)

    def signup(self, request: HttpRequest, user: User) -> None:
        if self.cleaned_data["time_zone"] in time_zones():
            user.time_zone = self.cleaned_data["time_zone"]
            user.save(update_fields=["time_zone"])
