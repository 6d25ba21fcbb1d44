from django.urls import path

from trainer.billing import api

urlpatterns = [
    path("me/checkout/", api.Checkout.as_view()),
    path("me/billing-portal/", api.Portal.as_view()),
]
