from django.urls import path

from trainer.offline import api, views

app_name = "offline"
urlpatterns = [
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("service-worker.js", views.service_worker, name="worker"),  # at the root, to serve every page
    *(path(f"icon-{size}.png", views.icon, {"size": size}, name=f"icon-{size}") for size in views.ICON_SIZES),
    path("offline/", views.shell, name="shell"),
    path("offline/course/", views.course, name="course"),
    path("offline/pack/", api.Pack.as_view()),
    path("offline/figures/", api.Figures.as_view()),
    path("offline/answers/", api.Uploads.as_view()),
    path("today/reminder/", views.set_reminder, name="reminder"),
]
