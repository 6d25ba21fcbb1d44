from django.urls import path

from trainer.accounts import api

urlpatterns = [
    path("tokens/", api.TokenList.as_view()),
    path("tokens/<int:pk>/", api.TokenDetail.as_view()),
]
