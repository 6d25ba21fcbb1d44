from django.urls import path

from trainer.plans import api

urlpatterns = [
    path("me/", api.Me.as_view()),
    path("me/ledger/", api.Ledger.as_view()),
    path("me/receipts/", api.Receipts.as_view()),
    path("me/plan-request/", api.OwnPlanRequest.as_view()),
    path("me/activations/", api.Activations.as_view()),
    path("plans/", api.Plans.as_view()),
    path("staff/subscriptions/", api.Subscriptions.as_view()),
    path("staff/subscriptions/<str:username>/", api.SubscriptionDetail.as_view()),
    path("staff/plan-requests/", api.PlanRequests.as_view()),
    path("staff/codes/", api.Codes.as_view()),
]
