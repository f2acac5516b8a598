from django.urls import path
from rest_framework.routers import SimpleRouter

from variants.normaliser import views
from variants.normaliser.api import NormalizeViewSet

pages = [
    path("normalize/", views.normalize, name="normalize"),
    path("normalize/<uuid:pk>/", views.normalized, name="normalized"),
    path("normalize/<uuid:pk>/text.<slug:suffix>", views.download, name="normalized-download"),
]

router = SimpleRouter()
router.register("normalize", NormalizeViewSet, basename="api-normalize")
api = router.urls
