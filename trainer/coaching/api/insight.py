"""Routes for a class over time, and for following up its faults."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from trainer.coaching import follow_ups, insight, level_tests, selectors
from trainer.coaching.api import replies, requests
from trainer.coaching.api.base import CoachingAPIView
from trainer.core.parsers import validated
from trainer.drills.serializers import LevelSerializer, StrictSerializer


class AverageSerializer(s.Serializer):
    of = s.CharField(help_text="A week's Monday, a street or a student's name.")
    decisions = s.IntegerField()
    loss = s.FloatField(help_text="Points lost per decision.")
    provisional = s.IntegerField()


class NeedSerializer(s.Serializer):
    student = replies.StudentSerializer(source="average.of")
    average = AverageSerializer()
    faults = replies.FaultTotalSerializer(many=True)


class FollowUpOutcomeSerializer(s.Serializer):
    student = replies.StudentSerializer(source="standing.homework.student")
    homework = replies.HomeworkSerializer(source="standing")
    tested_before = s.IntegerField(source="standing.homework.tested_before")
    missed_before = s.IntegerField(source="standing.homework.missed_before")
    missed = s.IntegerField(help_text="How often they made the fault in the follow-up.")
    change = s.CharField(allow_blank=True, help_text="`improved`, `same` or `worse`; empty until it is graded.")


class InsightSerializer(s.Serializer):
    weeks = AverageSerializer(many=True)
    streets = AverageSerializer(many=True)
    faults = replies.FaultTotalSerializer(many=True)
    faults_since = s.DateTimeField(allow_null=True, help_text="Set where only the latest 2,000 misses are counted.")
    need_help = NeedSerializer(many=True)
    teach_next = replies.FaultTotalSerializer(allow_null=True)
    follow_ups = FollowUpOutcomeSerializer(many=True)


class SittingSerializer(s.Serializer):
    assignment = s.IntegerField(source="test.pk")
    level = LevelSerializer(source="level.to_json")


class TestedStudentSerializer(s.Serializer):
    student = replies.StudentSerializer()
    before = SittingSerializer(allow_null=True, help_text="At their first test.")
    after = SittingSerializer(allow_null=True, help_text="At their latest, if they have taken another.")
    change = s.FloatField(allow_null=True, help_text="Null unless it is beyond doubt.")


class TestedTogetherSerializer(s.Serializer):
    students = s.IntegerField(help_text="Who have taken two tests.")
    before = s.FloatField()
    after = s.FloatField()
    change = s.FloatField(allow_null=True, help_text="Null unless it is beyond doubt.")


class ClassLevelsSerializer(s.Serializer):
    students = TestedStudentSerializer(many=True)
    together = TestedTogetherSerializer(allow_null=True)


class NewLevelTestSerializer(StrictSerializer):
    due_on = s.DateField()


class Levels(CoachingAPIView):
    @extend_schema(responses=ClassLevelsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Each student's level at their first and latest test in this class."""
        tested = level_tests.results(selectors.coached_class(self.user, pk))
        return self.reply(ClassLevelsSerializer, {"students": tested, "together": level_tests.together(tested)})

    @extend_schema(request=NewLevelTestSerializer, responses={201: replies.AssignmentTermsSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Give the whole class a level test, in its room."""
        classroom = selectors.coached_class(self.user, pk)
        test = level_tests.give(classroom=classroom, **validated(NewLevelTestSerializer, request.data))
        return Response(replies.AssignmentTermsSerializer(test).data, status=201)


class OverTime(CoachingAPIView):
    @extend_schema(responses=InsightSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Points lost by week, street and fault, who needs help, what to teach next, and who has improved."""
        classroom = selectors.coached_class(self.user, pk)
        whole = vars(insight.insight_into(classroom)) | {"follow_ups": follow_ups.latest_outcomes(classroom)}
        return self.reply(InsightSerializer, whole)


class FollowUps(CoachingAPIView):
    pagination_class = None

    @extend_schema(request=requests.FollowUpsSerializer, responses={201: replies.AssignmentTermsSerializer(many=True)})
    def post(self, request: Request, pk: int) -> Response:
        """Give each student fresh positions that test their own faults: one assignment for each fault."""
        classroom = selectors.coached_class(self.user, pk)
        asked = validated(requests.FollowUpsSerializer, request.data)
        if "assignment" in asked:
            asked["assignment"] = get_object_or_404(classroom.assignments, pk=asked["assignment"])
        given = follow_ups.give(classroom=classroom, **asked)
        return Response(replies.AssignmentTermsSerializer(given, many=True).data, status=201)
