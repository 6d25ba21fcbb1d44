from django.contrib.auth import logout
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, permissions, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from trainer.accounts import deletion
from trainer.accounts import services as accounts
from trainer.accounts.models import User
from trainer.accounts.request import signed_in
from trainer.core.errors import Refusal
from trainer.core.idempotency import IDEMPOTENCY_KEY, idempotent
from trainer.core.parsers import validated
from trainer.plans import requesting, services
from trainer.plans.access import access_for
from trainer.plans.models import LedgerEntry, Plan, PlanRequest, Receipt
from trainer.plans.serializers import (
    AccountSerializer,
    AccountSettingsSerializer,
    ActivationSerializer,
    CodeOrderSerializer,
    GrantSerializer,
    LedgerEntrySerializer,
    PlanRequestAnswerSerializer,
    PlanRequestSerializer,
    PlanSerializer,
    ReceiptSerializer,
    TermSerializer,
)


def _account(user: User, code: int = status.HTTP_200_OK, headers: dict[str, str] | None = None) -> Response:
    return Response(AccountSerializer(access_for(user)).data, code, headers=headers)


class Me(APIView):
    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request) -> Response:
        """Your account, its plan and the solves it has left."""
        return _account(signed_in(request))

    @extend_schema(request=AccountSettingsSerializer, responses=AccountSerializer)
    def patch(self, request: Request) -> Response:
        """Change your settings."""
        changes = AccountSettingsSerializer(signed_in(request), data=request.data, partial=True)
        changes.is_valid(raise_exception=True)
        return _account(changes.save())

    @extend_schema(
        parameters=[
            OpenApiParameter("confirmation", str, required=True, description="Your username."),
            OpenApiParameter("last_owner", bool, description="The site's only owner must also send `true` here."),
        ],
        responses={204: None},
    )
    def delete(self, request: Request) -> Response:
        """Delete your account and everything in it. This cannot be undone."""
        asked = request.query_params
        deletion.delete_account(
            user=signed_in(request),
            confirmation=asked.get("confirmation", ""),
            last_owner=asked.get("last_owner", "").lower() == "true",
        )
        logout(request._request)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Ledger(generics.ListAPIView):
    """Each spend and refund of your solves, newest first."""

    serializer_class = LedgerEntrySerializer
    queryset = LedgerEntry.objects.none()  # tells the schema the model

    def get_queryset(self) -> QuerySet[LedgerEntry]:
        return signed_in(self.request).ledger.all()


class Receipts(generics.ListAPIView):
    """Each payment, refund and grant of a plan, newest first."""

    serializer_class = ReceiptSerializer
    queryset = Receipt.objects.none()  # tells the schema the model

    def get_queryset(self) -> QuerySet[Receipt]:
        return signed_in(self.request).receipts.all()


class OwnPlanRequest(APIView):
    @extend_schema(responses=PlanRequestSerializer)
    def get(self, request: Request) -> Response:
        """The plan that you have asked for, until it is granted or declined."""
        return Response(PlanRequestSerializer(get_object_or_404(PlanRequest, user=request.user)).data)

    @extend_schema(request=TermSerializer, responses={201: PlanRequestSerializer})
    def post(self, request: Request) -> Response:
        """Ask whoever runs this site for a plan. It replaces your earlier request."""
        made = requesting.ask(user=signed_in(request), **validated(TermSerializer, request.data))
        return Response(PlanRequestSerializer(made).data, status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Withdraw your request."""
        requesting.withdraw(user=signed_in(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Activations(APIView):
    @extend_schema(request=ActivationSerializer, responses={201: AccountSerializer})
    def post(self, request: Request) -> Response:
        """Redeem an activation code."""
        services.redeem(user=signed_in(request), **validated(ActivationSerializer, request.data))
        return _account(signed_in(request), status.HTTP_201_CREATED)


class Plans(generics.ListAPIView):
    """The plans on offer."""

    permission_classes = [permissions.AllowAny]
    serializer_class = PlanSerializer
    queryset = Plan.objects.all()


class StaffView(APIView):
    permission_classes = [permissions.IsAdminUser]


class Subscriptions(StaffView):
    @extend_schema(request=GrantSerializer, responses={201: AccountSerializer}, parameters=[IDEMPOTENCY_KEY])
    @idempotent
    def post(self, request: Request) -> Response:
        """Staff only. Grant a plan beside any others, or extend a running one. A key grants once, for good."""
        asked = validated(GrantSerializer, request.data)
        user = accounts.find_user(asked.pop("username"))
        order = request.headers.get(IDEMPOTENCY_KEY.name, "").strip()
        provider = Receipt.Provider.SHOP if order else Receipt.Provider.STAFF
        try:
            services.grant(user=user, provider=provider, reference=order, **asked)
        except services.AlreadyGranted:
            return _account(user, status.HTTP_201_CREATED, {"Idempotent-Replay": "true"})
        return _account(user, status.HTTP_201_CREATED)


class PlanRequests(StaffView, generics.ListAPIView):
    """Staff only. The plans that players have asked for, oldest first."""

    serializer_class = PlanRequestSerializer
    queryset = PlanRequest.objects.select_related("user")

    @extend_schema(request=PlanRequestAnswerSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Staff only. Grant a request, for one month or year, or decline it."""
        asked = validated(PlanRequestAnswerSerializer, request.data)
        requesting.answer(request_id=asked["id"], grant=asked["grant"])
        return Response(status=status.HTTP_204_NO_CONTENT)


class SubscriptionDetail(StaffView):
    def _user(self, username: str) -> User:
        try:
            return accounts.find_user(username)
        except Refusal as error:
            raise Http404 from error

    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request, username: str) -> Response:
        """Staff only. An account's plan."""
        return _account(self._user(username))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, username: str) -> Response:
        """Staff only. Put an account on Free now, and stop any billing. It keeps its data."""
        services.end(user=self._user(username))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Codes(StaffView):
    @extend_schema(request=CodeOrderSerializer, responses={201: CodeOrderSerializer})
    def post(self, request: Request) -> Response:
        """Staff only. Make single-use activation codes. They are in this reply and nowhere else."""
        asked = validated(CodeOrderSerializer, request.data)
        reply = CodeOrderSerializer(asked | {"codes": services.create_codes(**asked)}).data
        return Response(reply, status.HTTP_201_CREATED, headers={"Cache-Control": "no-store"})
