"""Every route, with every method, against every role. Only staff may change what is not named here."""

from copy import deepcopy

from django.db import transaction
from django.test import Client
from django.urls import reverse
from rest_framework.authtoken.models import Token

from corpus.parallels.models import ReuseMap
from jobs.models import Job
from restoration.inscriptions.models import Inscription
from tests.jiaokan.whole_site import downloads, tour

VISITOR, MEMBER, EDITOR, STAFF = range(4)
# Here STAFF also stands for the owner of the site's restorations, uploads and critical edition.
LEAST_TO_READ = {
    MEMBER: """
        account renew-token new-work-set marks api-work-set-list api-mark-list api-mark-export
    """,
    EDITOR: "upload-editions new-critical-edition add-to-edition probe",
    STAFF: """
        status people change-role preview-editions kanripo-witnesses api-kanripo-witnesses
        upload-inscriptions upload-glyph-net upload-treebank upload-dictionary
        train-restorer train-tagger evaluate-tagger start-tagging-experiments
        delete-edition delete-inscription delete-restorer delete-restoration delete-dictionary delete-treebank
        delete-tagger delete-reuse discard-dictionary discard-treebank remove-pin
        bench edition-places edition-rules punctuate-edition edition-setup edition-parallels edition-history
        delete-critical-edition publish-edition edition-proof api-critical-edition-detail
        api-critical-edition-places api-critical-edition-rules api-critical-edition-history
        api-critical-edition-export api-critical-edition-punctuation
        work-set api-work-set-detail api-mark-detail
    """,
}
LEAST_TO_POST = {
    VISITOR: """
        login logout set-language sign-in-by-link parallels parallels-csv restore accept-reading
        edit-restoration date normalize tagging api-parallels api-restoration-list api-restoration-file
        api-dating-list api-normalize-list api-tagging-list
    """,
    MEMBER: "account renew-token new-work-set marks api-work-set-list api-mark-list",
    EDITOR: """
        upload-editions api-edition-list new-critical-edition add-to-edition api-critical-edition-list
        probe api-probe-list start-reuse api-reuse-map-list
    """,
}


def least_role(table, name, otherwise):
    return next((role for role, names in table.items() if name in names.split()), otherwise)


def answer(client, method, address, headers):
    """Whatever the request does is undone, signing out included."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        response = client.generic(method, address, headers=headers)
        transaction.set_rollback(True)
    client.cookies = cookies
    to_sign_in = response.status_code == 302 and response.url.startswith(reverse("login") + "?")
    return "refused" if to_sign_in or response.status_code in (401, 403) else response.status_code


def every_address(staff_client):
    pages, targets = tour.crawl(staff_client)
    job = [Job.objects.filter(private=True).first().pk]
    unlinked = {
        **dict.fromkeys(["load-starter", "health", "font-faces", "login", "nearest-parallels"], ()),
        **dict.fromkeys(["job-panel", "job-cancel", "job-retry"], job),
        "sign-in-by-link": [1, "spoilt"],
        "normalized-download": [Job.objects.get(kind="normalize").pk, "txt"],
        "inscription-revision": [Inscription.objects.first().slug, 1],
        "contents": ["sample", "甲本"],
        **dict.fromkeys(["publish-work", "fetch-scans"], ("sample",)),
        "reuse-works": [ReuseMap.objects.first().pk],
        "web-font": ["code-points", 0x200],
        "gaiji-image": ["&KR0001;"],
    }
    by_hand = {name: reverse(name, args=arguments) for name, arguments in unlinked.items()}
    return by_hand | targets | pages | tour.api_addresses()


def test_every_route_against_every_role(full_site, staff, staff_client, editor, django_user_model, tmp_path):
    member = django_user_model.objects.create_user("member")
    addresses = every_address(staff_client)
    unvisited = {route.name for route in tour.routes() if route.name} - set(addresses)
    # Here, since filling a site and finding its addresses takes far longer than reading its downloads.
    downloads.assert_each_is_what_its_name_says(staff_client, addresses, tmp_path)

    visitors = {"visitor": (VISITOR, Client(), {})}
    for role, user in ((MEMBER, member), (EDITOR, editor), (STAFF, staff)):
        (client := staff_client if user == staff else Client()).force_login(user)
        visitors[f"{user} signed in"] = (role, client, {})
        token = {"Authorization": f"Token {Token.objects.create(user=user).key}"}
        visitors[f"{user} by token"] = (role, Client(), token)

    wrong = []
    for name, address in addresses.items():
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
            if (to_staff := answer(staff_client, method, address, {})) == 405:
                continue  # The route lacks the method, whoever asks.
            reading = least_role(LEAST_TO_READ, name, VISITOR)
            least = reading if method == "GET" else least_role(LEAST_TO_POST, name, STAFF)
            for who, (role, client, headers) in visitors.items():
                # A token is tried where it decides the answer: on either side of the least role.
                if headers and not (name.startswith("api-") and role in (least - 1, least)):
                    continue
                status = to_staff if client is staff_client else answer(client, method, address, headers)
                if role < least:
                    is_right = status in (404, "refused")
                else:
                    is_right = status != "refused" and status < 500 and status != 404
                if not is_right:
                    wrong.append((name, method, who, status))
    assert not (unvisited or wrong), "\n".join(map(str, [unvisited, *wrong]))
