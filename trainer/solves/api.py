from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import mixins, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from trainer.accounts.request import signed_in
from trainer.analysis.serializers import SolveRequestSerializer
from trainer.core.idempotency import IDEMPOTENCY_KEY, idempotent_with, keeping
from trainer.solves import services
from trainer.solves.models import Solve
from trainer.solves.serializers import SolveSerializer, SolveSummarySerializer


def solve_reply(solve: Solve) -> Response:
    """Under an Idempotency-Key the result is not kept a second time: `with_result` puts it back."""
    response = Response(
        SolveSerializer(solve).data, status.HTTP_200_OK if solve.is_finished else status.HTTP_202_ACCEPTED
    )
    return keeping(response, response.data | {"result": None})


def with_result(body: dict[str, Any]) -> dict[str, Any]:
    solve = Solve.objects.filter(pk=body["id"]).first() if body["status"] == Solve.Status.DONE else None
    return body | {"result": solve and solve.result}


class SolveViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """Your own solves."""

    queryset = Solve.objects.none()
    lookup_value_regex = "[0-9]{1,18}"

    def get_queryset(self) -> QuerySet[Solve]:
        return Solve.objects.of(self.request.user)

    def get_serializer_class(self) -> type[BaseSerializer]:
        return SolveSummarySerializer if self.action == "list" else SolveSerializer

    @extend_schema(
        request=SolveRequestSerializer,
        parameters=[IDEMPOTENCY_KEY],
        responses={200: SolveSerializer, 202: SolveSerializer},
        examples=[OpenApiExample("An opening", {"hand": "As Ah Kd 7c 2s"}, request_only=True)],
    )
    @idempotent_with(with_result)
    def create(self, request: Request) -> Response:
        """Ask for a solve. 202 means queued, for one solve of your plan; 200 means answered at once, for nothing."""
        return solve_reply(services.submit(user=signed_in(request), request=cast(dict[str, Any], request.data)))

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete a solve. One that has not ended is cancelled first."""
        services.delete(solve=self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop a solve. It is refunded if it had not started."""
        return Response(SolveSerializer(services.cancel(solve=self.get_object())).data)
