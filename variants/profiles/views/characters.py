from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from corpus.glosses.views import definition_context
from corpus.search.services.library import open_library
from variants.profiles.filters import profiles_of, with_any
from variants.profiles.models import Profile, WorkProfile
from variants.profiles.services.characters import describe_character, is_character
from variants.profiles.services.families import Families
from variants.profiles.views.charts import use_chart, use_rows

WORKS_SHOWN = 100


@require_safe
def character(request: HttpRequest, graph: str) -> HttpResponse:
    if not is_character(graph):
        raise Http404
    described = describe_character(graph, request.user, WORKS_SHOWN)
    rows = use_rows(described["use"])
    found = WorkProfile.objects.visible_to(request.user).filter(
        profile__in=Profile.objects.filter(with_any([graph]))
    )
    context = definition_context(graph, open_library(request.user)) | {
        "character": described,
        "profiles": Families(profiles_of(found), found)[:],
        "used": any(count["count"] for form in described["use"] for count in form["dynasties"]),
        "chart": use_chart(rows, [form["graph"] for form in described["use"]]),
        "use_rows": rows,
    }
    return render(request, "profiles/character.html", context)
