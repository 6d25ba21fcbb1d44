from rest_framework.routers import SimpleRouter

from trainer.libraries.api import LibraryViewSet, OpeningViewSet

router = SimpleRouter()
router.register("libraries", LibraryViewSet, basename="library")
router.register("libraries/(?P<slug>[-a-zA-Z0-9_]+)/openings", OpeningViewSet, basename="library-opening")
urlpatterns = router.urls
