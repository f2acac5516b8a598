from django.urls import path
from rest_framework.routers import SimpleRouter

from variants import views
from variants.api import CharacterView, CollateAllView, CollateView, ProfileViewSet, WorkProfileViewSet

pages = [
    path("profiles/", views.profile_list, name="profiles"),
    path("profiles.csv", views.export_profiles, {"as_json": False}, name="profiles-csv"),
    path("profiles.json", views.export_profiles, {"as_json": True}, name="profiles-json"),
    path("profiles/<str:slug>/", views.profile_detail, name="profile"),
    path("profiles/<str:slug>/samples.csv", views.export_samples, {"as_json": False}, name="samples-csv"),
    path("profiles/<str:slug>/samples.json", views.export_samples, {"as_json": True}, name="samples-json"),
    path("profiles/<str:slug>/override/", views.override_filter, name="override-profile"),
    path("works/<str:pk>/collate/", views.collate, name="collate"),
    path("collate/", views.collate_all, name="collate-all"),
    # A composed description, such as [艹/幹], may hold a slash.
    path("characters/<path:graph>/", views.character, name="character"),
]

router = SimpleRouter()
router.register("profiles", ProfileViewSet, basename="api-profile")
router.register("work-profiles", WorkProfileViewSet, basename="api-work-profile")
api = [
    *router.urls,
    path("works/<str:pk>/collate/", CollateView.as_view(), name="api-collate"),
    path("collate/", CollateAllView.as_view(), name="api-collate-all"),
    path("characters/<path:graph>/", CharacterView.as_view(), name="api-character"),
]
