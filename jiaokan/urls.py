from importlib import import_module
from importlib.util import find_spec

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.views import LoginView
from django.urls import include, path
from django.views.generic import TemplateView

from jiaokan import refusals

# Later apps first: the reader's /works/ID/WITNESS/ would otherwise catch /works/ID/collate/.
apps = [import_module(f"{app}.urls") for app in reversed(settings.JIAOKAN_APPS) if find_spec(f"{app}.urls")]

urlpatterns = [
    path("", TemplateView.as_view(template_name="base.html"), name="home"),
    path("account/sign-in/", LoginView.as_view(), name="login"),
    path("admin/", admin.site.urls),
    path("api/v1/", include([route for app in apps for route in app.api])),
    *(route for app in apps for route in app.pages),
]

handler400 = refusals.bad_request
handler403 = refusals.forbidden
handler404 = refusals.not_found
handler500 = refusals.server_error
