from django.urls import path
from rest_framework.routers import SimpleRouter

from variants.probes import views
from variants.probes.api import DistinctionViewSet, ProbeViewSet, TransferViewSet

pages = [path("probes/start/", views.start, name="probe")]

router = SimpleRouter()
router.register("probes", ProbeViewSet, basename="api-probe")
router.register("transfers", TransferViewSet, basename="api-transfer")
router.register("distinctions", DistinctionViewSet, basename="api-distinction")
api = router.urls
