from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from jobs.models import Job
from jobs.services import allowance, submitting
from jobs.services.access import listed_for, may_manage
from jobs.services.aside import hand_over_if_large


class JobSummarySerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("api-job-detail")
    page = serializers.CharField(source="get_absolute_url", read_only=True)
    error = serializers.CharField(read_only=True)
    whole = serializers.UUIDField(source="whole_id", read_only=True, allow_null=True)

    class Meta:
        model = Job
        fields = [
            "id", "url", "page", "kind", "subject", "private", "queue", "state", "stage", "done", "total",
            "attempts", "error", "created_at", "started_at", "finished_at", "whole",
        ]  # fmt: skip
        read_only_fields = fields


class JobSerializer(JobSummarySerializer):
    lacks_worker = serializers.BooleanField(read_only=True)
    expires_at = serializers.DateTimeField(read_only=True, allow_null=True)
    result = serializers.JSONField(source="full_result", read_only=True, allow_null=True)

    class Meta(JobSummarySerializer.Meta):
        fields = [*JobSummarySerializer.Meta.fields, "lacks_worker", "expires_at", "params", "result"]
        read_only_fields = fields


def accepted(request: Request, job: Job) -> Response:
    """The answer of every route that submits a job: 202, and where to watch it."""
    data = JobSerializer(job, context={"request": request}).data
    return Response(data, status.HTTP_202_ACCEPTED, headers={"Location": str(data["url"])})


class SubmitterOrReadOnly(BasePermission):
    def has_object_permission(self, request: Request, view: Any, job: Job) -> bool:
        return request.method in SAFE_METHODS or may_manage(request, job)


class JobViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Public jobs, and your own private ones. Anyone who has a job's id may read it."""

    queryset = Job.objects.light()
    permission_classes = [SubmitterOrReadOnly]
    filterset_fields = ["kind", "state", "queue", "private"]

    def get_queryset(self) -> QuerySet[Job]:
        if self.action == "list" and not getattr(self, "swagger_fake_view", False):
            return listed_for(self.request).defer("params", "result", "checkpoint")
        return super().get_queryset()

    def get_object(self) -> Job:
        job = super().get_object()
        if self.action != "destroy":
            hand_over_if_large(Job.objects.filter(pk=job.pk))
        return job

    def get_serializer_class(self) -> type[serializers.Serializer]:
        return JobSummarySerializer if self.action == "list" else JobSerializer

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        job = self.get_object()
        submitting.cancel(job)
        return Response(self.get_serializer(job).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        job = self.get_object()
        allowance.spend(request)
        submitting.retry(job)
        return Response(self.get_serializer(job).data)
