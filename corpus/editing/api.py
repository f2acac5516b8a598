from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.response import Response

from common.access import EditorOrReadOnly
from common.web.api import validated
from corpus.editing import serializers as shapes
from corpus.editing.engine.punctuation import to_type_over
from corpus.editing.models import CriticalEdition, Version
from corpus.editing.services import changing, deciding, indirect, publishing, punctuating, ruling, setting_up
from corpus.editing.services.bench import Bench, open_bench
from corpus.editing.services.passages import Passage
from corpus.editing.views.publishing import download, download_version, site_of
from corpus.editing.views.setup import readable_source
from corpus.editions.models import Work
from corpus.history.models import Decision
from corpus.history.serializers import LogEntrySerializer

FILE = {(200, form.media_type): OpenApiTypes.BINARY for form in publishing.FORMS.values()}


class Conflict(APIException):
    status_code = 409
    default_code = "clash"


def _settings(given: dict[str, Any]) -> dict[str, Any]:
    if "witnesses" in given:
        given["witnesses"] = {one.pop("witness"): setting_up.Naming(**one) for one in given["witnesses"]}
    return given | ({"passage": Passage(**given["passage"])} if "passage" in given else {})


class CriticalEditionViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """The critical editions that you own or co-edit."""

    queryset = CriticalEdition.objects.select_related("owner").prefetch_related(
        "witnesses__source", "co_editors"
    )
    serializer_class = shapes.CriticalEditionSerializer
    permission_classes = [EditorOrReadOnly]
    filter_backends: list[Any] = []

    def get_queryset(self) -> QuerySet:
        every: Any = super().get_queryset()
        return every.edited_by(self.request.user)

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, changing.Clash):
            error = Conflict(error.translated(gettext))
        return super().handle_exception(error)

    def bench(self) -> Bench:
        return open_bench(self.get_object())

    def described(self, status: int = 200) -> Response:
        return Response(self.get_serializer(self.get_object()).data, status)

    def listed(self, rows: Any, serializer: Any, **context: Any) -> Response:
        return self.get_paginated_response(
            serializer(self.paginate_queryset(rows), many=True, context=context).data
        )

    @extend_schema(request=shapes.NewCriticalEditionSerializer)
    def create(self, request: Request) -> Response:
        """Begin an edition. By default it has the whole work, all its witnesses, and the default rules."""
        given = _settings(validated(shapes.NewCriticalEditionSerializer, request.data))
        work = get_object_or_404(Work.objects.visible_to(request.user), pk=given.pop("work"))
        return Response(self.get_serializer(setting_up.create_edition(request.user, work, **given)).data, 201)

    def perform_destroy(self, instance: CriticalEdition) -> None:
        setting_up.delete_edition(instance, self.request.user)

    @extend_schema(request=shapes.EditionSetupSerializer)
    @action(detail=True, methods=["post"], url_path="setup", url_name="setup")
    def change_setup(self, request: Request, pk: str) -> Response:
        """Change the passage, the witnesses or the editors. What is not given stays."""
        edition = self.get_object()
        setting_up.change_setup(
            edition, request.user, **_settings(validated(shapes.EditionSetupSerializer, request.data))
        )
        return self.described()

    @extend_schema(request=shapes.IndirectWitnessSerializer)
    @action(detail=True, methods=["post"], url_path="indirect-witnesses")
    def indirect_witnesses(self, request: Request, pk: str) -> Response:
        """Add a passage of another work, such as a hit of /parallels/."""
        bench, given = self.bench(), validated(shapes.IndirectWitnessSerializer, request.data)
        source = readable_source(
            request, given.pop("work"), given.pop("witness"), given.pop("revision", None)
        )
        indirect.add_indirect(bench, request.user, source, **given)
        return self.described(201)

    @extend_schema(
        parameters=[shapes.PlaceFilterSerializer], responses=shapes.EditionPlaceSerializer(many=True)
    )
    @action(detail=True)
    def places(self, request: Request, pk: str) -> Response:
        """Every place, with its readings and what has been settled about it."""
        bench, status = self.bench(), validated(shapes.PlaceFilterSerializer, request.query_params)["status"]
        return self.listed(bench.draft.listed(status), shapes.EditionPlaceSerializer, bench=bench)

    @extend_schema(request=shapes.DecidingSerializer, responses=shapes.EditionPlaceSerializer)
    @action(detail=True, methods=["post"])
    def decide(self, request: Request, pk: str) -> Response:
        """Decide a place. "stand" leaves it as it is, perhaps with new words; "reopen" takes it back."""
        bench, given = self.bench(), validated(shapes.DecidingSerializer, request.data)
        lemma = bench.lemma(given.pop("lemma"), given.pop("revision", None))
        bench = deciding.decide(bench, request.user, lemma, **given)
        return Response(shapes.EditionPlaceSerializer(bench.draft.at(lemma), context={"bench": bench}).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: str) -> Response:
        """Undo your last decision, rule or punctuation."""
        changing.undo(self.bench(), request.user)
        return self.described()

    @extend_schema(methods=["GET"], responses=shapes.EditionRuleSerializer(many=True))
    @extend_schema(
        methods=["POST"], request=shapes.EditionRuleSerializer, responses={201: shapes.EditionRuleSerializer}
    )
    @action(detail=True, methods=["get", "post"])
    def rules(self, request: Request, pk: str) -> Response:
        """The rules, oldest first; or add one."""
        bench = self.bench()
        if request.method != "POST":
            return self.listed(bench.survey.rules, shapes.EditionRuleSerializer)
        rule = ruling.rule_from(**validated(shapes.EditionRuleSerializer, request.data))
        return Response(
            shapes.EditionRuleSerializer(ruling.add_rule(bench, request.user, rule).survey.rules[-1]).data,
            201,
        )

    @extend_schema(request=shapes.RuleNumberSerializer)
    @action(detail=True, methods=["post"], url_path="remove-rule")
    def remove_rule(self, request: Request, pk: str) -> Response:
        """The places that it settled are open again."""
        ruling.remove_rule(
            self.bench(), request.user, validated(shapes.RuleNumberSerializer, request.data)["rule"]
        )
        return self.described()

    @extend_schema(
        methods=["GET"], parameters=[shapes.LeafSerializer], responses=shapes.PunctuatingSerializer
    )
    @extend_schema(
        methods=["POST"], request=shapes.PunctuatingSerializer, responses=shapes.PunctuatingSerializer
    )
    @action(detail=True, methods=["get", "post"])
    def punctuation(self, request: Request, pk: str) -> Response:
        """One part of the established text. Send it back with other punctuation and line ends."""
        bench = self.bench()
        if request.method == "POST":
            given = validated(shapes.PunctuatingSerializer, request.data)
            bench = punctuating.punctuate(
                bench, request.user, given["leaf"], given["text"], state=given["state"]
            )
        else:
            given = validated(shapes.LeafSerializer, request.query_params)
        text, leaves = (
            to_type_over(punctuating.leaf_copy(bench, given["leaf"]).body),
            len(bench.sources.leaves) - 1,
        )
        return Response({"state": bench.edition.state, "leaf": given["leaf"], "leaves": leaves, "text": text})

    @extend_schema(responses=LogEntrySerializer(many=True))
    @action(detail=True)
    def history(self, request: Request, pk: str) -> Response:
        """Every change, newest first."""
        return self.listed(Decision.objects.filter(subject=self.get_object().subject), LogEntrySerializer)

    @extend_schema(parameters=[shapes.ExportSerializer], responses=FILE)
    @action(detail=True)
    def export(self, request: Request, pk: str) -> HttpResponse:
        """The edition as it now stands, as a file."""
        return download(
            publishing.book_of(self.bench()), **validated(shapes.ExportSerializer, request.query_params)
        )

    @extend_schema(request=None, responses={201: shapes.EditionVersionSerializer})
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, pk: str) -> Response:
        """Freeze the edition as its next version, which anyone can read."""
        version = publishing.publish(self.bench(), request.user, site_of(request))
        return Response(shapes.EditionVersionSerializer(version).data, 201)


class VersionViewSet(viewsets.ReadOnlyModelViewSet):
    """The published versions of critical editions."""

    queryset = Version.objects.none()
    serializer_class = shapes.EditionVersionSerializer
    filter_backends: list[Any] = []

    def get_queryset(self) -> QuerySet:
        return Version.objects.readable_by(self.request.user)

    @extend_schema(parameters=[shapes.ExportSerializer], responses=FILE)
    @action(detail=True)
    def export(self, request: Request, pk: str) -> HttpResponse:
        """The version as a file."""
        return download_version(self.get_object(), **validated(shapes.ExportSerializer, request.query_params))
