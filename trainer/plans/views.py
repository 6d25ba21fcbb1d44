from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from trainer.accounts.request import signed_in
from trainer.core.forms import posted, refusals_as_errors
from trainer.core.paging import page_of
from trainer.plans import pricing as comparison
from trainer.plans import services
from trainer.plans.forms import ActivationForm
from trainer.plans.models import Plan

LEDGER_PAGE = 15


def pricing(request: HttpRequest) -> HttpResponse:
    plans = list(Plan.objects.all())
    offers = list(comparison.offers(plans, request.user.get_username()))
    return render(request, "plans/pricing.html", {"offers": offers, "rows": comparison.rows(plans)})


@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = ActivationForm(posted(request))
    if form.is_valid():
        with refusals_as_errors(form):
            subscription = services.redeem(user=user, **form.cleaned_data)
            messages.success(request, f"The code is redeemed. You are on {subscription.plan}.")
            return redirect("plans:account")
    ledger = page_of(request, user.ledger.all(), LEDGER_PAGE)
    return render(request, "plans/account.html", {"form": form, "ledger": ledger})
