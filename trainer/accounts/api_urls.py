from django.urls import path

from trainer.accounts import api

urlpatterns = [
    path("me/export/", api.Export.as_view()),
    path("tokens/", api.TokenList.as_view()),
    path("tokens/<int:pk>/", api.TokenDetail.as_view()),
]
