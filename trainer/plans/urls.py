from django.urls import path

from trainer.plans import views

app_name = "plans"
urlpatterns = [
    path("pricing/", views.pricing, name="pricing"),
    path("account/", views.account, name="account"),
    path("account/plan-request/", views.request_plan, name="request"),
    path("account/plan-request/withdraw/", views.withdraw_request, name="withdraw"),
    path("staff/plan-requests/", views.answer_request, name="answer"),
]
