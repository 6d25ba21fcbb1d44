from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from trainer.accounts import export, services
from trainer.accounts.models import ApiToken
from trainer.accounts.request import signed_in
from trainer.core.parsers import validated


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "hint", "created_at", "last_used_at"]


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(read_only=True, help_text="Shown this once.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]


class OwnTokens(generics.GenericAPIView):
    serializer_class = TokenSerializer
    queryset = ApiToken.objects.none()  # tells the schema the model

    def get_queryset(self) -> QuerySet[ApiToken]:
        return signed_in(self.request).api_tokens.all()


class TokenList(OwnTokens, generics.ListAPIView):
    """Your API tokens."""

    @extend_schema(responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a token. Its secret is in this reply and nowhere else."""
        token, secret = services.create_token(user=signed_in(request), **validated(TokenSerializer, request.data))
        reply = NewTokenSerializer(vars(token) | {"token": secret}).data
        return Response(reply, status.HTTP_201_CREATED, headers={"Cache-Control": "no-store"})


class TokenDetail(OwnTokens, generics.DestroyAPIView):
    """Revoke a token."""


class Export(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> HttpResponseBase:
        """Everything that your account holds: a list of rows for each table."""
        return export.download(signed_in(request))
