from django.urls import path

from trainer.plans import views

app_name = "plans"
urlpatterns = [
    path("pricing/", views.pricing, name="pricing"),
    path("account/", views.account, name="account"),
]
