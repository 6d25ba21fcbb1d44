from rest_framework.routers import SimpleRouter

from trainer.solves.api import SolveViewSet

router = SimpleRouter()
router.register("solves", SolveViewSet, basename="api-solve")
urlpatterns = router.urls
