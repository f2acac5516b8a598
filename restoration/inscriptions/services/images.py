"""The images of undeciphered graphs. One that is replaced is kept, and can be shown again."""

from collections.abc import Mapping

from django.db import transaction

from corpus.editions.models import Gaiji
from corpus.editions.services.display import gaiji_forms
from restoration.inscriptions.models import SupersededImage


def store_images(images: Mapping[str, bytes]) -> list[str]:
    """Call it in a transaction. Returns the graphs that had another image."""
    replaced = []
    for graph, image in images.items():
        gaiji, _ = Gaiji.objects.select_for_update().get_or_create(graph=graph)
        if (earlier := bytes(gaiji.image)) == image:
            continue
        SupersededImage.objects.filter(graph=graph, image=image).delete()
        if earlier:
            SupersededImage.objects.create(graph=graph, image=earlier)
            replaced.append(graph)
        gaiji.image = image
        gaiji.save()
    return replaced


def go_back(earlier: SupersededImage) -> None:
    with transaction.atomic():
        store_images({earlier.graph: bytes(earlier.image)})
    gaiji_forms.cache_clear()
