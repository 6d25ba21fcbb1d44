from django.urls import path

from trainer.coaching.api import assignments, classes, study_sets

urlpatterns = [
    path("classes/", classes.Classes.as_view()),
    path("classes/<int:pk>/", classes.OneClass.as_view()),
    path("classes/<int:pk>/link/", classes.Link.as_view()),
    path("classes/<int:pk>/students/", classes.Students.as_view()),
    path("classes/<int:pk>/students/<int:student>/", classes.OneStudent.as_view()),
    path("classes/<int:pk>/assignments/", assignments.Assignments.as_view()),
    path("invitations/<str:token>/", classes.Invitation.as_view()),
    path("enrolments/", classes.Enrolments.as_view()),
    path("enrolments/<int:pk>/", classes.Enrolment.as_view()),
    path("study-sets/", study_sets.StudySets.as_view()),
    path("study-sets/<int:pk>/", study_sets.OneStudySet.as_view()),
    path("study-sets/<int:pk>/from-library/", study_sets.FromLibrary.as_view()),
    path("study-sets/<int:pk>/from-opening/", study_sets.FromOpening.as_view()),
    path("study-sets/<int:pk>/from-list/", study_sets.FromList.as_view()),
    path("study-sets/<int:pk>/from-solves/", study_sets.FromSolves.as_view()),
    path("study-sets/<int:pk>/from-trainer/", study_sets.FromTrainer.as_view()),
    path("study-sets/<int:pk>/entries/<int:entry>/", study_sets.OneEntry.as_view()),
    path("assignments/<int:pk>/", assignments.OneAssignment.as_view()),
    path("assignments/<int:pk>/grid/", assignments.Grid.as_view()),
    path("assignments/<int:pk>/grid.csv", assignments.GridCsv.as_view()),
    path("assignments/<int:pk>/positions/", assignments.Positions.as_view()),
    path("assignments/<int:pk>/answers/", assignments.AssignedAnswers.as_view()),
    path("assignments/<int:pk>/follow-up/", study_sets.FollowUp.as_view()),
    path("homework/", assignments.HomeworkList.as_view()),
    path("homework/<int:pk>/", assignments.OneHomework.as_view()),
    path("homework/<int:pk>/start/", assignments.StartHomework.as_view()),
    path("assigned-answers/<int:pk>/comments/", assignments.Comments.as_view()),
    path("comments/<int:pk>/", assignments.OneComment.as_view()),
]
