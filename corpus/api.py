from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.filters import EditionFilter, WorkFilter
from corpus.importing import delete_texts
from corpus.models import Edition, Work
from corpus.tasks import submit_import
from jobs.api import JobSerializer, accepted, validated


class EditionSerializer(serializers.ModelSerializer):
    page = serializers.CharField(source="get_absolute_url", read_only=True)

    class Meta:
        model = Edition
        fields = ["id", "work", "witness", "length", "digest", "is_kanripo", "report", "imported_at", "page"]


class WorkSerializer(serializers.ModelSerializer):
    editions = EditionSerializer(many=True, read_only=True)
    page = serializers.CharField(source="get_absolute_url", read_only=True)

    class Meta:
        model = Work
        fields = ["id", "title", "dynasty", "author", "category", "is_sample", "editions", "page"]


class EditionUploadSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), min_length=1)
    work = serializers.CharField(required=False, allow_blank=True, max_length=64)
    witness = serializers.CharField(required=False, allow_blank=True, max_length=64)
    title = serializers.CharField(required=False, allow_blank=True, max_length=200)
    dynasty = serializers.CharField(required=False, allow_blank=True, max_length=40)
    author = serializers.CharField(required=False, allow_blank=True, max_length=200)
    encoding = serializers.CharField(default="utf-8", max_length=30)


class TextViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    def perform_destroy(self, instance: Work | Edition) -> None:
        delete_texts(instance)


class WorkViewSet(TextViewSet):
    """Works, with their witnesses."""

    queryset = Work.objects.prefetch_related("editions")
    serializer_class = WorkSerializer
    filterset_class = WorkFilter
    lookup_value_regex = "[^/]+"


class EditionViewSet(TextViewSet):
    """Witnesses. Uploading some starts a job."""

    queryset = Edition.objects.all()
    serializer_class = EditionSerializer
    filterset_class = EditionFilter
    parser_classes = [MultiPartParser]

    @extend_schema(request=EditionUploadSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        upload = validated(EditionUploadSerializer, request.data)
        return accepted(request, submit_import(request, **upload))
