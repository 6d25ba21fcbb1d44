from django import forms
from django.http import HttpRequest, QueryDict

from trainer.accounts.deletion import is_only_owner
from trainer.accounts.models import User, time_zones


class SignupExtras(forms.Form):
    """The browser fills the time zone in, so that days and streaks are right from the start."""

    time_zone = forms.CharField(required=False, widget=forms.HiddenInput)

    def signup(self, request: HttpRequest, user: User) -> None:
        if self.cleaned_data["time_zone"] in time_zones():
            user.time_zone = self.cleaned_data["time_zone"]
            user.save(update_fields=["time_zone"])


class SettingsForm(forms.ModelForm):
    time_zone = forms.ChoiceField(
        choices=lambda: [(name, name.replace("_", " ")) for name in sorted(time_zones())],
        help_text="Your day and your streak turn over at midnight here.",
    )

    class Meta:
        model = User
        fields = ["time_zone", "wants_mail"]

    def save(self, commit: bool = True) -> User:
        """Only these fields: saving the whole row could reopen an account that has just been deleted."""
        self.instance.save(update_fields=self.Meta.fields)
        return self.instance


class TokenForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="What will use it, so that you know which one to revoke.")


class DeletionForm(forms.Form):
    confirmation = forms.CharField(
        label="Type your username to confirm",
        widget=forms.TextInput(attrs={"autocomplete": "off", "autocapitalize": "none"}),
    )
    last_owner = forms.BooleanField(label="Leave this site without an owner")

    def __init__(self, data: QueryDict | None, user: User) -> None:
        super().__init__(data)
        if not is_only_owner(user):
            del self.fields["last_owner"]
