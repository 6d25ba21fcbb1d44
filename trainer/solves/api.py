from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import mixins, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from trainer.accounts.request import signed_in
from trainer.core.idempotency import IDEMPOTENCY_KEY, idempotent
from trainer.solves import services
from trainer.solves.models import Solve
from trainer.solves.serializers import SolveRequestSerializer, SolveSerializer, SolveSummarySerializer


class SolveViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """Your own solves."""

    queryset = Solve.objects.none()
    lookup_value_regex = "[0-9]{1,18}"

    def get_queryset(self) -> QuerySet[Solve]:
        solves = Solve.objects.of(self.request.user)
        return solves.defer("result") if self.action == "list" else solves

    def get_serializer_class(self) -> type[BaseSerializer]:
        return SolveSummarySerializer if self.action == "list" else SolveSerializer

    @extend_schema(
        request=SolveRequestSerializer,
        parameters=[IDEMPOTENCY_KEY],
        responses={200: SolveSerializer, 202: SolveSerializer},
        examples=[OpenApiExample("An opening", {"hand": "As Ah Kd 7c 2s"}, request_only=True)],
    )
    @idempotent
    def create(self, request: Request) -> Response:
        """Ask for a solve. 202 means queued, for one solve of your plan; 200 means answered at once, for nothing."""
        solve = services.submit(user=signed_in(request), request=cast(dict[str, Any], request.data))
        code = status.HTTP_200_OK if solve.is_finished else status.HTTP_202_ACCEPTED
        return Response(SolveSerializer(solve).data, code)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop a solve. It is refunded if it had not started."""
        return Response(SolveSerializer(services.cancel(solve=self.get_object())).data)
