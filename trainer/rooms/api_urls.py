from rest_framework.routers import SimpleRouter

from trainer.rooms.api import RoomViewSet

router = SimpleRouter()
router.register("rooms", RoomViewSet, basename="api-room")
urlpatterns = router.urls
