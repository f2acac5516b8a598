"""The shapes of the table, the apparatus, pins, alignments and passages, in JSON and in queries."""

from typing import Any

from rest_framework import serializers

from corpus.collation.engine.apparatus.kinds import Kind
from corpus.collation.engine.segments import COARSE_KINDS, Segment, coarse_kind
from corpus.collation.models import Alignment
from corpus.collation.services.comparison import Comparison
from corpus.collation.services.pins import Standing
from corpus.editions.models import Edition
from corpus.engine.text import LAYERS
from corpus.reading.services.places import citation

LONGEST_PASSAGE = 20_000
LONGEST_READING = 200
MOST_COLUMNS = 200_000
KINDS = [kind.key for kind in Kind]


class AlignmentSerializer(serializers.ModelSerializer):
    base_witness = serializers.CharField(source="base.witness")
    other_witness = serializers.CharField(source="other.witness")
    agreement = serializers.FloatField(help_text="The share of the shorter witness that is matched.")
    page = serializers.CharField(source="get_absolute_url")

    class Meta:
        model = Alignment
        exclude = ["packed_runs"]


class CountedAlignmentSerializer(AlignmentSerializer):
    differences = serializers.SerializerMethodField(help_text="How many there are of each kind.")

    def get_differences(self, alignment: Alignment) -> dict[str, int]:
        return Comparison.of(alignment).coarse_counts()


class DifferenceQuery(serializers.Serializer):
    kind = serializers.ChoiceField(COARSE_KINDS, required=False)
    start = serializers.IntegerField(min_value=0, default=0, help_text="In the base.")
    end = serializers.IntegerField(min_value=0, required=False)


class ReadingSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    page = serializers.CharField(allow_blank=True, help_text="The printed page.")
    text = serializers.CharField(allow_blank=True, help_text=f"Cut at {LONGEST_READING} graphs.")


class DifferenceSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text=f"One of {', '.join(COARSE_KINDS)}.")
    moved = serializers.BooleanField(help_text="Whether it is within a moved block.")
    base = ReadingSerializer()
    other = ReadingSerializer()


def difference(comparison: Comparison, segment: Segment) -> dict[str, Any]:
    def reading(edition: Edition, start: int, end: int) -> dict[str, Any]:
        text = edition.text.wording(start, min(end, start + LONGEST_READING))
        return {"start": start, "end": end, "page": edition.text.pages.at(start), "text": text}

    return {
        "kind": coarse_kind(Kind(segment.kind)),
        "moved": bool(segment.is_moved),
        "base": reading(comparison.base, segment.start, segment.end),
        "other": reading(comparison.other, segment.other_start, segment.other_end),
    }


class BlockQuery(serializers.Serializer):
    moved = serializers.BooleanField(allow_null=True, default=None)


class BlockSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    other_start = serializers.IntegerField()
    other_end = serializers.IntegerField()
    moved = serializers.BooleanField()


class PassageQuery(serializers.Serializer):
    start = serializers.IntegerField(min_value=0, default=0)
    length = serializers.IntegerField(min_value=1, max_value=LONGEST_PASSAGE, default=500)


class PassageSerializer(serializers.Serializer):
    work = serializers.CharField()
    witness = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    juan = serializers.CharField(allow_blank=True)
    page = serializers.CharField(allow_blank=True, help_text="The printed page on which it begins.")
    graphs = serializers.ListField(child=serializers.CharField())
    text = serializers.CharField(help_text="With punctuation and line ends, and notes in parentheses.")
    citation = serializers.CharField()
    url = serializers.CharField(help_text="In the reader.")


class AlignedPassageSerializer(PassageSerializer):
    counterparts = PassageSerializer(many=True)


def passage(edition: Edition, start: int, end: int) -> dict[str, Any]:
    text, end = edition.text, min(end, start + LONGEST_PASSAGE)
    return {
        "work": edition.work_id,
        "witness": edition.witness,
        "start": start,
        "end": end,
        "juan": text.juan.at(start),
        "page": text.pages.at(start),
        "graphs": text.graphs(start, end),
        "text": text.punctuated(start, end),
        "citation": citation(edition, start, end),
        "url": edition.passage_url(start, end),
    }


def _several(child: serializers.Field, meaning: str) -> serializers.ListField:
    return serializers.ListField(child=child, default=list, max_length=500, help_text=meaning)


class WitnessesQuery(serializers.Serializer):
    base = serializers.CharField(default="", help_text="By default, the work's own.")
    witness = _several(serializers.CharField(), "Those to compare with the base. By default, all.")


class TableQuery(WitnessesQuery):
    offset = serializers.IntegerField(min_value=0, max_value=2**31, default=0, help_text="The first column.")
    limit = serializers.IntegerField(min_value=1, max_value=MOST_COLUMNS, default=MOST_COLUMNS)


class SelectionQuery(serializers.Serializer):
    witness = _several(serializers.CharField(), "By default, all.")
    layer = _several(serializers.ChoiceField(LAYERS), "By default, all.")
    kind = _several(
        serializers.ChoiceField(KINDS), "An entry is chosen if any of its readings is of the kind."
    )


class ApparatusQuery(WitnessesQuery, SelectionQuery):
    start = serializers.IntegerField(min_value=0, default=0, help_text="In the base.")
    end = serializers.IntegerField(min_value=0, required=False)


_CELL = r"^[0-9]{1,9}:[0-9]{1,9}:."


class SynopsisQuery(serializers.Serializer):
    column = serializers.IntegerField(min_value=0, max_value=2**31, default=0)
    held = serializers.RegexField(_CELL, default="")


class CellQuery(serializers.Serializer):
    a = serializers.CharField(default="")
    b = serializers.CharField(default="")
    differ = serializers.BooleanField(default=False)


class TableSerializer(serializers.Serializer):
    work = serializers.CharField()
    base = serializers.CharField()
    witnesses = serializers.ListField(child=serializers.CharField())
    not_collated = serializers.ListField(child=serializers.CharField(), help_text="New or revised since.")
    count = serializers.IntegerField(help_text="Of all the columns.")
    next = serializers.CharField(allow_null=True)
    columns = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(allow_null=True))
    )


class DetailSerializer(serializers.Serializer):
    start = serializers.IntegerField(help_text="In this witness.")
    end = serializers.IntegerField()
    kind = serializers.CharField()
    bases = serializers.ListField(child=serializers.CharField(), help_text="Such as shape, sound or taboo.")
    evidence = serializers.ListField(child=serializers.CharField())


class EntrySerializer(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    lemma = serializers.CharField(help_text="Empty where others only add.")
    layer = serializers.CharField(help_text=f"One of {', '.join(LAYERS)}.")
    kind = serializers.CharField(help_text=f"The weightiest of its readings': {', '.join(KINDS)}.")
    readings = serializers.DictField(child=serializers.CharField(), help_text="Of each witness that differs.")
    details = serializers.DictField(child=DetailSerializer())
    agreeing = serializers.ListField(child=serializers.CharField())
    lacking = serializers.ListField(child=serializers.CharField(), help_text="Without this layer or part.")
    statement = serializers.CharField(
        help_text="Unless empty, this is no entry, but is said of a layer or part."
    )


class SharedSerializer(serializers.Serializer):
    witnesses = serializers.ListField(child=serializers.CharField())
    shared = serializers.IntegerField(help_text="Places at which they agree against another.")
    differing = serializers.IntegerField()


class AgreementSerializer(serializers.Serializer):
    places = serializers.IntegerField()
    kinds = serializers.DictField(child=serializers.IntegerField(), help_text="Additions count as omissions.")
    pairs = SharedSerializer(many=True)


class PinForm(serializers.Serializer):
    graph = _several(serializers.RegexField(_CELL), "")
    action = serializers.ChoiceField(["pair", "part", "earlier", "later", "hold"])
    why = serializers.CharField(default="", allow_blank=True, max_length=1000)


class PinnedGraphSerializer(serializers.Serializer):
    witness = serializers.CharField(max_length=64)
    position = serializers.IntegerField(min_value=0)
    revision = serializers.IntegerField(min_value=1, required=False, help_text="By default, the newest.")
    graph = serializers.CharField(read_only=True, help_text="As it was when the pin was made.")


class PinSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    first = PinnedGraphSerializer()
    second = PinnedGraphSerializer()
    together = serializers.BooleanField(default=True, help_text="False to part them.")
    why = serializers.CharField(default="", allow_blank=True, max_length=1000)
    username = serializers.CharField(read_only=True)
    holds = serializers.BooleanField(
        read_only=True, help_text="False if one of its graphs has been taken out."
    )
    needs_review = serializers.BooleanField(read_only=True, help_text="Whether one has been corrected since.")


def pin(standing: Standing) -> dict[str, Any]:
    made = standing.pin
    first, second = (
        {"witness": one.witness, "position": now.start, "revision": one.revision, "graph": anchor["graphs"]}
        for one, now, anchor in (
            (made.first, standing.first, made.first_anchor),
            (made.second, standing.second, made.second_anchor),
        )
    )
    own = {name: getattr(made, name) for name in ("id", "together", "why", "username")}
    return own | {
        "first": first,
        "second": second,
        "holds": standing.holds,
        "needs_review": standing.needs_review,
    }
