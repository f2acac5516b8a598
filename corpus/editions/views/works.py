from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from common.access import check_may_edit, editor_required
from common.web.views import confirmation
from corpus.editions.finder import offer
from corpus.editions.forms import DescriptionForm
from corpus.editions.models import Edition, Gaiji, Work
from corpus.editions.services import works
from jobs.services.aside import hand_over

QUICKLY_READ = 4_000_000


def work_or_404(request: HttpRequest, pk: str) -> Work:
    return get_object_or_404(Work.objects.visible_to(request.user), pk=pk)


def edition_or_404(request: HttpRequest, work: str, witness: str) -> Edition:
    readable = Edition.objects.visible_to(request.user).select_related("work")
    return get_object_or_404(readable, work=work, witness=witness)


@require_safe
def find(request: HttpRequest) -> HttpResponse:
    """With `editable`, only the works to which the user may add a witness."""
    user: Any = request.user
    if "editable" in request.GET and not user.is_staff:
        return offer(request, Work.objects.filter(owner=user.pk) if user.pk else Work.objects.none())
    return offer(request, Work.objects.all())


@require_safe
def work_detail(request: HttpRequest, pk: str) -> HttpResponse:
    work = get_object_or_404(Work.objects.visible_to(request.user).prefetch_related("editions"), pk=pk)
    if sum(edition.length for edition in work.editions.all()) > QUICKLY_READ:
        hand_over()
    from_kanripo = any(edition.is_kanripo for edition in work.editions.all())
    context = {"work": work, "from_kanripo": from_kanripo, "form": DescriptionForm(instance=work)}
    return render(request, "corpus/work.html", context)


@editor_required
@require_POST
def describe(request: HttpRequest, pk: str) -> HttpResponse:
    check_may_edit(request.user, work := work_or_404(request, pk))
    if (form := DescriptionForm(request.POST)).is_valid():
        works.describe(work, form.cleaned_data, request.user)
        return redirect(work)
    return render(request, "corpus/work.html", {"work": work, "form": form}, status=400)


@editor_required
@require_POST
def publish(request: HttpRequest, pk: str) -> HttpResponse:
    check_may_edit(request.user, work := work_or_404(request, pk))
    works.publish(work, request.user, public="withdraw" not in request.POST)
    return redirect(work)


@editor_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete_edition(request: HttpRequest, pk: int) -> HttpResponse:
    edition = get_object_or_404(Edition.objects.visible_to(request.user), pk=pk)
    check_may_edit(request.user, edition)
    if request.method != "POST":
        question = _("Delete {witness} of {title}?").format(witness=edition.witness, title=edition.work.title)
        back = edition.work.get_absolute_url()
        return confirmation(request, question, works.losses(edition), _("Delete this witness"), back)
    works.delete_texts(edition, request.user)
    return redirect(Work.objects.filter(pk=edition.work_id).first() or "works")


@require_safe
def gaiji_image(request: HttpRequest, graph: str) -> HttpResponse:
    gaiji = get_object_or_404(Gaiji.objects.exclude(image=b""), graph=graph)
    response = HttpResponse(bytes(gaiji.image), content_type="image/png")
    # Only Kanripo's images never change: staff may replace the others.
    patch_cache_control(response, public=True, max_age=30 * 24 * 3600 if graph.startswith("&KR") else 0)
    return response
