"""The table of all of a work's witnesses, its apparatus, their agreement, and pins."""

from itertools import combinations
from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, status
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from common.access import EditorOrReadOnly
from common.errors import BadInput
from common.web.api import validated
from corpus.collation import serializers as shapes
from corpus.collation.api.alignments import TeiRenderer
from corpus.collation.engine.apparatus.agreement import TELLING, Agreement
from corpus.collation.models import Pin
from corpus.collation.services.collated import Collated
from corpus.collation.services.exports import FORMATS, Listing, table_json
from corpus.collation.services.pins import add_pin, graph_at, pins_of, remove_pin
from corpus.collation.services.selection import Selection
from corpus.collation.services.storing import follow_pins
from corpus.collation.views.witnesses import export_response
from corpus.editions.models import visible
from corpus.editions.views.works import work_or_404
from jobs.services.aside import hand_over

QUICK_CELLS = 100_000


class TableView(APIView):
    @extend_schema(parameters=[shapes.TableQuery], responses=shapes.TableSerializer)
    def get(self, request: Request, pk: str) -> Response:
        """In each column, a position in each witness, or null. Columns come in the order of the base."""
        collated, query = (
            Collated.of(work_or_404(request, pk)),
            validated(shapes.TableQuery, request.query_params),
        )
        if sum(min(query["limit"], edition.length) for edition in collated.editions.values()) > QUICK_CELLS:
            hand_over()
        end = query["offset"] + query["limit"]
        table = table_json(collated, query["base"], query["witness"], slice(query["offset"], end))
        onward = replace_query_param(request.build_absolute_uri(), "offset", end)
        return Response(table | {"next": onward if end < table["count"] else None})


class ExportView(APIView):
    renderer_classes = [JSONRenderer, TeiRenderer]

    @extend_schema(
        operation_id="works_table_export",
        parameters=[shapes.WitnessesQuery, OpenApiParameter("form", location="path", enum=list(FORMATS))],
        responses={
            (200, media_type): OpenApiTypes.OBJECT if suffix == "json" else OpenApiTypes.STR
            for suffix, media_type in FORMATS.values()
        },
    )
    def get(self, request: Request, pk: str, form: str) -> StreamingHttpResponse:
        """The whole table as CSV, as CollateX's JSON, or as one TEI document."""
        collated, query = (
            Collated.of(work_or_404(request, pk)),
            validated(shapes.WitnessesQuery, request.query_params),
        )
        if form not in FORMATS:
            raise Http404
        return export_response(collated, collated.named(query["base"], query["witness"] or None), form)


class ApparatusView(generics.GenericAPIView):
    serializer_class = shapes.EntrySerializer
    filter_backends: list[Any] = []

    @extend_schema(parameters=[shapes.ApparatusQuery], responses=shapes.EntrySerializer(many=True))
    def get(self, request: Request, pk: str) -> Response:
        """Entries in the order of the base, and among them what is said once of a layer or a part."""
        collated, query = (
            Collated.of(work_or_404(request, pk)),
            validated(shapes.ApparatusQuery, request.query_params),
        )
        selection = Selection.of(query["witness"], query["layer"], query["kind"])
        apparatus = collated.apparatus(query["base"], selection.witnesses)
        length = len(apparatus.text)
        listing = Listing(
            apparatus, selection, min(query["start"], length), min(query.get("end", length), length)
        )
        return self.get_paginated_response(self.paginate_queryset(listing))  # type: ignore[arg-type]


class AgreementView(APIView):
    @extend_schema(parameters=[shapes.SelectionQuery], responses=shapes.AgreementSerializer)
    def get(self, request: Request, pk: str) -> Response:
        """The places at which witnesses differ, and how many readings each two share."""
        collated, query = (
            Collated.of(work_or_404(request, pk)),
            validated(shapes.SelectionQuery, request.query_params),
        )
        selection = Selection.of(**query)
        places = collated.apparatus("".join(query["witness"][:1]), selection.witnesses).places
        found = Agreement(places, selection.kinds if query["kind"] else TELLING, selection.layers)
        pairs = [
            {"witnesses": pair, "shared": len(found.shared(*pair)), "differing": len(found.differing(*pair))}
            for pair in combinations(found.names, 2)
        ]
        kinds = {kind.key: count for kind, count in found.counts.items()}
        return Response({"places": sum(kinds.values()), "kinds": kinds, "pairs": pairs})


class PinsView(APIView):
    permission_classes = [EditorOrReadOnly]

    @extend_schema(responses=shapes.PinSerializer(many=True))
    def get(self, request: Request, pk: str) -> Response:
        """The editors' corrections of the table, oldest first."""
        return Response([shapes.pin(standing) for standing in pins_of(work_or_404(request, pk))])

    @extend_schema(request=shapes.PinSerializer, responses={201: shapes.PinSerializer})
    def post(self, request: Request, pk: str) -> Response:
        """Pair two graphs, or part them. The table is made again: at once, unless the work is long."""
        self.check_object_permissions(request, work := work_or_404(request, pk))
        given, graphs = validated(shapes.PinSerializer, request.data), []
        for graph in (given["first"], given["second"]):
            if not (edition := work.editions.filter(witness=graph["witness"]).first()):
                raise BadInput("{work} has no witness named {name}.", work=work.pk, name=graph["witness"])
            graphs.append(graph_at(edition, graph["position"], graph.get("revision")))
        made = add_pin(graphs[0], graphs[1], given["together"], given["why"], request.user)
        follow_pins(work)
        [standing] = (standing for standing in pins_of(work) if standing.pin == made)
        return Response(shapes.pin(standing), status.HTTP_201_CREATED)


class PinView(generics.GenericAPIView):
    queryset = Pin.objects.select_related("work")
    serializer_class = shapes.PinSerializer
    permission_classes = [EditorOrReadOnly]

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        pin = get_object_or_404(self.get_queryset().filter(visible(request.user, "work__")), pk=pk)
        self.check_object_permissions(request, pin.work)
        remove_pin(pin, request.user)
        follow_pins(pin.work)
        return Response(status=status.HTTP_204_NO_CONTENT)
