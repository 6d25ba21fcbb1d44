from django.urls import path

from trainer.billing import views

app_name = "billing"
urlpatterns = [
    path("billing/checkout/", views.buy, name="checkout"),
    path("billing/portal/", views.manage, name="portal"),
    path("billing/webhook/", views.webhook, name="webhook"),
]
