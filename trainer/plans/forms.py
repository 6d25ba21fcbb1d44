from django import forms
from django.http import HttpRequest

from solver.game.formats import FORMATS
from trainer.core.errors import Refusal
from trainer.plans import services
from trainer.plans.models import ActivationCode, Feature, Interval, Plan


class ActivationForm(forms.Form):
    code = forms.CharField(
        label="Activation code",
        max_length=100,
        widget=forms.TextInput(
            attrs={"placeholder": "XXXX-XXXX-XXXX-XXXX", "autocomplete": "off", "autocapitalize": "characters"}
        ),
    )


class TermForm(forms.Form):
    plan = forms.CharField(max_length=50)
    interval = forms.ChoiceField(choices=Interval.choices)


def chosen_term(request: HttpRequest) -> dict[str, str]:
    """The plan and interval of the button that was pressed."""
    form = TermForm(request.POST)
    if not form.is_valid():
        raise Refusal("invalid", "Choose a plan on the Plans page, monthly or yearly.")
    return form.cleaned_data


class AnswerForm(forms.Form):
    request_id = forms.IntegerField(min_value=1)
    grant = forms.BooleanField(required=False)


class PlanAdminForm(forms.ModelForm):
    formats = forms.MultipleChoiceField(
        choices=[(key, format.name) for key, format in FORMATS.items()],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    features = forms.MultipleChoiceField(choices=Feature.choices, widget=forms.CheckboxSelectMultiple, required=False)
    monthly_checkout_url = forms.URLField(assume_scheme="https", max_length=500, required=False)
    yearly_checkout_url = forms.URLField(assume_scheme="https", max_length=500, required=False)

    class Meta:
        model = Plan
        fields = [field.name for field in Plan._meta.fields]


class CodeAdminForm(forms.ModelForm):
    class Meta:
        model = ActivationCode
        fields = ["plan", "interval", "periods", "note"]

    def clean_periods(self) -> int:
        try:
            services.months_in(self.cleaned_data.get("interval", ""), self.cleaned_data["periods"])
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from refusal
        return self.cleaned_data["periods"]
