from django.urls import path

from trainer.coaching.views import assignments, classes, results, sources, students, study_sets

app_name = "coaching"
urlpatterns = [
    path("classes/", classes.home, name="home"),
    path("classes/<int:pk>/", classes.detail, name="class"),
    path("classes/<int:pk>/settings/", classes.settings, name="settings"),
    path("classes/<int:pk>/delete/", classes.delete, name="delete-class"),
    path("classes/<int:pk>/replace-link/", classes.replace_link, name="replace-link"),
    path("classes/<int:pk>/revoke-link/", classes.revoke_link, name="revoke-link"),
    path("classes/<int:pk>/students/", classes.roster, name="roster"),
    path("classes/<int:pk>/students/<int:student>/", classes.student, name="student"),
    path("classes/<int:pk>/students/<int:student>/remove/", classes.remove, name="remove-student"),
    path("classes/<int:pk>/assign/", assignments.new, name="assign"),
    path("join/<str:token>/", students.join, name="join"),
    path("enrolments/<int:pk>/", students.enrolment, name="enrolment"),
    path("enrolments/<int:pk>/leave/", students.leave, name="leave"),
    path("homework/<int:pk>/", students.own_work, name="homework"),
    path("homework/<int:pk>/start/", students.start, name="start"),
    path("study-sets/", study_sets.index, name="sets"),
    path("study-sets/from/<str:source>/", sources.choose_set, name="choose-set"),
    path("study-sets/<int:pk>/", study_sets.detail, name="set"),
    path("study-sets/<int:pk>/from/<str:source>/", sources.add, name="add"),
    path("study-sets/<int:pk>/entries/<int:entry>/", study_sets.figures, name="figures"),
    path("study-sets/<int:pk>/assign/", study_sets.choose_class, name="choose-class"),
    path("study-sets/<int:pk>/delete/", study_sets.delete, name="delete-set"),
    path("assignments/<int:pk>/", results.detail, name="assignment"),
    path("assignments/<int:pk>/grid.csv", results.export, name="export"),
    path("assignments/<int:pk>/wrong-sets/", results.wrong_sets, name="wrong-sets"),
    path("assignments/<int:pk>/positions/<int:number>/", results.position, name="position"),
    path("assignments/<int:pk>/students/<int:student>/", results.work, name="work"),
    path("assignments/<int:pk>/settings/", assignments.edit, name="edit"),
    path("assignments/<int:pk>/delete/", assignments.delete, name="delete-assignment"),
    path("assignments/<int:pk>/follow-up/", assignments.follow_up, name="follow-up"),
    path("assigned-answers/<int:pk>/", results.answer, name="answer"),
    path("comments/<int:pk>/delete/", results.delete_comment, name="delete-comment"),
]
