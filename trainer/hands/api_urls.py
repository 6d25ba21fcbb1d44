from rest_framework.routers import SimpleRouter

from trainer.hands.api import HandViewSet, SessionViewSet

router = SimpleRouter()
router.register("hands", HandViewSet, basename="api-hand")
router.register("hand-sessions", SessionViewSet, basename="api-hand-session")
urlpatterns = router.urls
