from django.urls import path
from rest_framework.routers import SimpleRouter

from trainer.hands.api import HandViewSet, SessionViewSet
from trainer.hands.pictures import PictureView
from trainer.hands.result_api import OpponentViewSet, ResultsView

router = SimpleRouter()
router.register("hands", HandViewSet, basename="api-hand")
router.register("hand-sessions", SessionViewSet, basename="api-hand-session")
router.register("opponents", OpponentViewSet, basename="api-opponent")
urlpatterns = [
    path("pictures/", PictureView.as_view(), name="api-pictures"),
    path("results/", ResultsView.as_view(), name="api-results"),
    *router.urls,
]
