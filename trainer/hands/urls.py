from django.urls import path

from trainer.hands import result_views, views

app_name = "hands"
urlpatterns = [
    path("hands/", views.index, name="index"),
    path("hands/new/", views.new, name="new"),
    path("hands/screenshots/", views.new, {"from_pictures": True}, name="pictures"),
    path("hands/import/", views.import_, name="import"),
    path("hands/results/", result_views.results, name="results"),
    path("hands/opponents/", result_views.opponent_list, name="opponents"),
    path("hands/opponents/progress/", result_views.progress, name="opponents-progress"),
    path("hands/opponents/<int:pk>/", result_views.opponent, name="opponent"),
    path("hands/<int:pk>/", views.hand, name="hand"),
    path("hands/<int:pk>/edit/", views.edit, name="edit"),
    path("hands/<int:pk>/progress/", views.progress, name="progress"),
    path("hands/<int:pk>/rollout/", views.roll_out, name="rollout"),
    path("hands/<int:pk>/reviews/", views.add_mistakes, name="add-mistakes"),
    path("hands/<int:pk>/delete/", views.delete, name="delete"),
    path("hands/sessions/<int:pk>/", views.session, name="session"),
    path("hands/sessions/<int:pk>/progress/", views.session_progress, name="session-progress"),
    path("hands/sessions/<int:pk>/skipped/", views.skipped, name="skipped"),
    path("hands/sessions/<int:pk>/rollout/", views.roll_out_session, name="session-rollout"),
    path("hands/sessions/<int:pk>/reviews/", views.add_session_mistakes, name="session-mistakes"),
    path("hands/sessions/<int:pk>/room/", views.change_room, name="session-room"),
    path("hands/sessions/<int:pk>/rename/", views.rename, name="rename"),
    path("hands/sessions/<int:pk>/export/", views.export, name="export"),
    path("hands/sessions/<int:pk>/delete/", views.delete_session, name="session-delete"),
]
