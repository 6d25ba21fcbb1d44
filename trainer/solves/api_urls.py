from django.urls import path
from rest_framework.routers import SimpleRouter

from trainer.solves.api import SolveViewSet
from trainer.solves.explaining import ExplainView

router = SimpleRouter()
router.register("solves", SolveViewSet, basename="api-solve")
urlpatterns = [*router.urls, path("explain/", ExplainView.as_view(), name="api-explain")]
