from dataclasses import asdict

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from common.web.api import EncodingField
from restoration.inscriptions.engine.notation import MAX_CHARACTERS, as_cast, as_read, write
from restoration.inscriptions.models import ERAS, PARTICULARS, GlyphCluster, Inscription


class InscriptionSerializer(serializers.ModelSerializer):
    label = serializers.CharField(source="__str__", read_only=True)  # type: ignore[assignment]
    page = serializers.CharField(source="get_absolute_url", read_only=True)
    known_as = serializers.CharField(
        source="vessel.name", read_only=True, help_text="Its `name`, or else a model-labelled one."
    )
    other_names = serializers.SerializerMethodField()
    vessel_type = serializers.CharField(source="vessel.vessel_type", read_only=True)
    maker = serializers.CharField(source="vessel.maker", read_only=True)
    derived_name = serializers.CharField(source="vessel.derived_name", read_only=True)
    origins = serializers.DictField(
        source="vessel.origins",
        child=serializers.CharField(),
        read_only=True,
        help_text="“model-labelled” or “derived”, for each field that no person gave.",
    )
    as_cast = serializers.SerializerMethodField()
    as_read = serializers.SerializerMethodField()
    date_range = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()), read_only=True
    )

    class Meta:
        model = Inscription
        fields = [
            "slug", "label", "catalogue", "number", "name", "text", "dynasty", "period", "date", "length",
            "lost", "losses", "undeciphered", "source", "is_sample", "revision", "page", "other_names",
            "other_numbers", "vessel_type", "maker", "derived_name", "origins", "as_cast", "as_read",
            "date_range", "known_as",
        ]  # fmt: skip

    def get_other_names(self, it: Inscription) -> str:
        return "、".join(it.vessel.other_names)

    def get_as_cast(self, it: Inscription) -> str:
        return write(shown for sign in it.signs for shown in as_cast(sign))

    def get_as_read(self, it: Inscription) -> str:
        return write(shown for sign in it.signs for shown in as_read(sign))


class InscriptionRevisionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Inscription
        fields = ["revision", *PARTICULARS]


class InscriptionCorrectionSerializer(serializers.ModelSerializer):
    why = serializers.CharField(max_length=2000)
    revision = serializers.IntegerField(min_value=1, required=False, help_text="The one that you corrected.")

    class Meta:
        model = Inscription
        fields = [*PARTICULARS, "why", "revision"]
        extra_kwargs = {"text": {"required": False}}


class InscriptionGoBackSerializer(serializers.Serializer):
    revision = serializers.IntegerField(min_value=1)
    why = serializers.CharField(max_length=2000)


class GlyphEdgeSerializer(serializers.Serializer):
    variant = serializers.CharField()
    anchor = serializers.CharField()
    era = serializers.CharField(allow_blank=True)


class GlyphClusterSerializer(serializers.ModelSerializer):
    forms = serializers.SerializerMethodField()
    edges = serializers.SerializerMethodField()
    eras = serializers.ListField(child=serializers.CharField())
    sources = serializers.ListField(child=serializers.CharField())
    page = serializers.CharField(source="get_absolute_url", read_only=True)

    class Meta:
        model = GlyphCluster
        fields = ["anchor", "forms", "edges", "eras", "sources", "is_sample", "page"]

    @property
    def era(self) -> str:
        return self.context["request"].GET.get("era", "")

    def get_forms(self, cluster: GlyphCluster) -> list[str]:
        return cluster.forms_in(self.era)

    @extend_schema_field(GlyphEdgeSerializer(many=True))
    def get_edges(self, cluster: GlyphCluster) -> list[dict[str, str]]:
        return [asdict(edge) for edge in cluster.edges_in(self.era)]


class TableUploadSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), min_length=1)
    source = serializers.CharField(required=False, allow_blank=True, max_length=200)  # type: ignore[assignment]
    encoding = EncodingField()
    bring_back = serializers.BooleanField(default=False, help_text="Also import the rows that staff deleted.")


class InscriptionUploadSerializer(TableUploadSerializer):
    catalogue = serializers.CharField(required=False, allow_blank=True, max_length=40)


class GlyphNetUploadSerializer(TableUploadSerializer):
    era = serializers.ChoiceField(ERAS, required=False, allow_blank=True)


class TranscriptionSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=MAX_CHARACTERS)
