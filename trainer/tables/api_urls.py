from rest_framework.routers import SimpleRouter

from trainer.hands.api import NUMBER
from trainer.tables.api import HandViewSet, TableViewSet

router = SimpleRouter()
router.register("tables", TableViewSet, basename="api-table")
router.register(f"tables/(?P<table_id>{NUMBER})/hands", HandViewSet, basename="api-table-hand")
urlpatterns = router.urls
