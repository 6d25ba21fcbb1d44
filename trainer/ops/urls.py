from django.urls import path

from trainer.ops import views

app_name = "ops"
urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("staff/status/", views.status, name="status"),
]
