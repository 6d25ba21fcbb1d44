"""Routes for classes, their links and their students."""

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response

from trainer.coaching import classes, selectors
from trainer.coaching.api import replies, requests
from trainer.coaching.api.base import CoachingAPIView
from trainer.core.parsers import validated
from trainer.rooms.selectors import find_room


class ClassAPIView(CoachingAPIView):
    def reply_class(self, pk: int, status: int = 200) -> Response:
        return self.reply(
            replies.ClassSerializer, get_object_or_404(selectors.coached_classes(self.user), pk=pk), status
        )


class Classes(ClassAPIView):
    @extend_schema(operation_id="classes_list", responses=replies.ClassSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The classes that you coach."""
        return self.reply_page(replies.ClassSerializer, self.page_of(selectors.coached_classes(self.user)))

    @extend_schema(request=requests.NameSerializer, responses={201: replies.ClassSerializer})
    def post(self, request: Request) -> Response:
        """Open a class. It needs a trial or a paid plan."""
        return self.reply_class(
            classes.open_class(coach=self.user, **validated(requests.NameSerializer, self.request.data)).pk, 201
        )


class OneClass(ClassAPIView):
    @extend_schema(responses=replies.ClassSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A class that you coach."""
        return self.reply_class(pk)

    @extend_schema(request=requests.ClassChangeSerializer, responses=replies.ClassSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Rename it, and set its room."""
        classroom, asked = (
            selectors.coached_class(self.user, pk),
            validated(requests.ClassChangeSerializer, request.data),
        )
        with transaction.atomic():
            classes.rename(classroom=classroom, name=asked["name"])
            if "room" in asked:
                classes.set_room(classroom=classroom, room=asked["room"] and find_room(self.user, asked["room"]))
        return self.reply_class(pk)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete it, with its assignments and comments. Students keep their answers."""
        classes.delete(classroom=selectors.coached_class(self.user, pk))
        return Response(status=204)


class Link(ClassAPIView):
    @extend_schema(request=None, responses=replies.ClassSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Make a new link. The old one stops working."""
        classes.replace_link(classroom=selectors.coached_class(self.user, pk))
        return self.reply_class(pk)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Revoke the link. Those who have joined stay."""
        classes.revoke_link(classroom=selectors.coached_class(self.user, pk))
        return Response(status=204)


class Students(CoachingAPIView):
    @extend_schema(operation_id="classes_students_list", responses=replies.StudentSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The class's students, by name."""
        roster = selectors.roster(selectors.coached_class(self.user, pk))
        return self.reply_page(replies.StudentSerializer, self.page_of(roster))


class OneStudent(CoachingAPIView):
    @extend_schema(responses=replies.StudentReportSerializer)
    def get(self, request: Request, pk: int, student: int) -> Response:
        """A student's assignments, and their progress report if they share it."""
        report = classes.report_on(selectors.coached_student(self.user, pk, student))
        return self.reply(replies.StudentReportSerializer, report)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, student: int) -> Response:
        """Remove a student. Replace the link too if they should not come back."""
        classes.leave(student=selectors.coached_student(self.user, pk, student))
        return Response(status=204)


class Invitation(CoachingAPIView):
    permission_classes = [IsAuthenticatedOrReadOnly]

    @extend_schema(responses=replies.InvitationSerializer)
    def get(self, request: Request, token: str) -> Response:
        """The class behind a link, and what its coach will see. It needs no account."""
        return self.reply(replies.InvitationSerializer, classes.invited_to(request, token))

    @extend_schema(
        request=requests.JoinSerializer, responses={201: replies.EnrolmentSerializer, 200: replies.EnrolmentSerializer}
    )
    def post(self, request: Request, token: str) -> Response:
        """Join, on any plan. If you are in the class already, nothing changes and the status is 200."""
        classroom, asked = classes.invited_to(request, token), validated(requests.JoinSerializer, self.request.data)
        del asked["agree"]
        student, is_new = classes.join(user=self.user, classroom=classroom, **asked)
        return self.reply(replies.EnrolmentSerializer, student, 201 if is_new else 200)


class Enrolments(CoachingAPIView):
    @extend_schema(operation_id="enrolments_list", responses=replies.EnrolmentSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The classes that you have joined."""
        return self.reply_page(replies.EnrolmentSerializer, self.page_of(selectors.enrolments(self.user)))


class Enrolment(CoachingAPIView):
    @extend_schema(responses=replies.EnrolmentSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Your place in the class with this id."""
        return self.reply(replies.EnrolmentSerializer, selectors.enrolment(self.user, pk))

    @extend_schema(request=requests.EnrolmentChangeSerializer, responses=replies.EnrolmentSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change your name in it, or what you share."""
        student = selectors.enrolment(self.user, pk)
        classes.change_enrolment(
            student=student, **validated(requests.EnrolmentChangeSerializer, self.request.data, partial=True)
        )
        return self.reply(replies.EnrolmentSerializer, student)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Leave it. You keep your answers, and the coach no longer sees them."""
        classes.leave(student=selectors.enrolment(self.user, pk))
        return Response(status=204)
