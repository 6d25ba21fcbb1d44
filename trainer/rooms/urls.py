from django.urls import path

from trainer.rooms import views

app_name = "rooms"
urlpatterns = [
    path("rooms/", views.index, name="list"),
    path("rooms/new/", views.edit, name="new"),
    path("rooms/choose/", views.choose, name="choose"),
    path("rooms/first/", views.answer_first_question, name="first"),
    path("rooms/<int:pk>/", views.detail, name="detail"),
    path("rooms/<int:pk>/edit/", views.edit, name="edit"),
    path("rooms/<int:pk>/delete/", views.delete, name="delete"),
]
