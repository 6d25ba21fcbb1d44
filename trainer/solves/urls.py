from django.urls import path

from trainer.solves import views

app_name = "solves"
urlpatterns = [
    path("solve/", views.new, name="new"),
    path("solves/", views.history, name="list"),
    path("solves/<int:pk>/", views.detail, name="detail"),
    path("solves/<int:pk>/progress/", views.progress, name="progress"),
    path("solves/<int:pk>/cancel/", views.cancel, name="cancel"),
    path("solves/<int:pk>/further/", views.further, name="further"),
    path("solves/<int:pk>/delete/", views.delete, name="delete"),
]
