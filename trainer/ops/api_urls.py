from django.urls import path

from trainer.ops.api import StatusView

urlpatterns = [path("staff/status/", StatusView.as_view(), name="api-status")]
