from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from trainer.accounts.request import signed_in
from trainer.billing import checkout
from trainer.billing.views import account_url
from trainer.core.parsers import validated
from trainer.core.replies import drawn
from trainer.plans.serializers import TermSerializer


class StripePageSerializer(serializers.Serializer):
    url = serializers.URLField(help_text="Open it in a browser.")


class Checkout(APIView):
    @extend_schema(request=TermSerializer, responses={201: StripePageSerializer})
    def post(self, request: Request) -> Response:
        """Stripe's page for buying a plan, or its billing portal if you pay for one already."""
        asked = validated(TermSerializer, request.data)
        url = checkout.checkout_url(user=signed_in(request), account_url=account_url(request), **asked)
        return Response(drawn(StripePageSerializer, {"url": url}), status.HTTP_201_CREATED)


class Portal(APIView):
    @extend_schema(request=None, responses={201: StripePageSerializer})
    def post(self, request: Request) -> Response:
        """Stripe's page for changing or cancelling your plan, and for your card and invoices."""
        url = checkout.portal_url(user=signed_in(request), account_url=account_url(request))
        return Response(drawn(StripePageSerializer, {"url": url}), status.HTTP_201_CREATED)
