from django.urls import path
from rest_framework.routers import SimpleRouter

from trainer.board.api import BoardViewSet, HandLinkView, LinkViewSet, SharedViewSet

router = SimpleRouter()
router.register("board", BoardViewSet, basename="api-board")
router.register("links", LinkViewSet, basename="api-link")
router.register("shared", SharedViewSet, basename="api-shared")
urlpatterns = [*router.urls, path("hands/<int:id>/share/", HandLinkView.as_view(), name="api-share-hand")]
