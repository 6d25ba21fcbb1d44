from django.urls import include, path

from trainer.board.views import actions, links, page, solves

# The board is the page of each solve and opening, and keeps the namespace of solves.
_solves = [
    path("solve/", page.board, name="new"),
    path("solves/", solves.history, name="list"),
    path("solves/<int:pk>/", page.solve, name="detail"),
    path("solves/<int:pk>/progress/", solves.progress, name="progress"),
    path("solves/<int:pk>/cancel/", solves.cancel, name="cancel"),
    path("solves/<int:pk>/delete/", solves.delete, name="delete"),
    path("libraries/<slug:slug>/openings/<str:hand>/", page.opening, name="opening"),
    path("libraries/<slug:slug>/openings/<str:hand>/compare/", page.opening),
]
_board = [
    path("solve/edit/", page.edit, name="edit"),
    path("solve/roll-out/", actions.roll_out, name="roll-out"),
    path("solve/refine/", actions.refine, name="refine"),
    path("solve/next/", actions.next_street, name="next"),
    path("solve/play/", actions.play_out, name="play"),
    path("solve/save/", actions.save, name="save"),
    path("solve/pictured/", actions.pictured, name="pictured"),
    path("solve/study/", actions.study, name="study"),
    path("solve/share/", actions.share, name="share"),
    path("hands/<int:pk>/share/", links.share_hand, name="share-hand"),
    path("links/", links.links, name="links"),
    path("links/<int:pk>/", links.link, name="link"),
    path("links/<int:pk>/revoke/", links.revoke, name="revoke"),
    path("shared/<slug:token>/", links.shared, name="shared"),
    path("shared/<slug:token>/picture.png", links.preview, name="picture"),
]
urlpatterns = [path("", include((_solves, "solves"))), path("", include((_board, "board")))]
