from django.urls import path
from rest_framework.routers import SimpleRouter

from restoration.api.inscriptions import GlyphClusterViewSet, InscriptionViewSet
from restoration.api.restorations import DatingViewSet, RestorationViewSet
from restoration.api.restorers import RestorerViewSet
from restoration.views import dating, glyphs, inscriptions, restorers, workbench

pages = [
    path("inscriptions/", inscriptions.inscription_list, name="inscriptions"),
    path("inscriptions/<str:slug>/", inscriptions.inscription_detail, name="inscription"),
    path("upload/inscriptions/", inscriptions.upload, name="upload-inscriptions"),
    path("glyphs/", glyphs.cluster_list, name="glyphs"),
    path("glyphs/<path:anchor>/", glyphs.cluster_detail, name="glyph-cluster"),
    path("upload/glyph-net/", glyphs.upload, name="upload-glyph-net"),
    path("restore/", workbench.restore, name="restore"),
    path("restore/models/", restorers.restorer_list, name="restorers"),
    path("restore/models/train/", restorers.train, name="train-restorer"),
    path("restore/models/training/<uuid:pk>/", restorers.training, name="restorer-training"),
    path("restore/models/formula/serve/", restorers.serve, name="serve-restorer"),
    path("restore/models/<uuid:pk>/", restorers.restorer_detail, name="restorer"),
    path("restore/models/<uuid:pk>/serve/", restorers.serve, name="serve-restorer"),
    path("restore/models/<uuid:pk>/delete/", restorers.delete, name="delete-restorer"),
    path("date/", dating.date, name="date"),
    path("date/<uuid:pk>/", dating.dating, name="dating"),
    path("restore/<uuid:pk>/", workbench.restoration, name="restoration"),
    path("restore/<uuid:pk>/accept/", workbench.accept, name="accept-reading"),
    path("restore/<uuid:pk>/<int:number>/", workbench.restoration, name="restoration"),
    path("restore/<uuid:pk>/<int:number>/accept/", workbench.accept, name="accept-reading"),
]

router = SimpleRouter()
router.register("inscriptions", InscriptionViewSet, basename="api-inscription")
router.register("glyph-clusters", GlyphClusterViewSet, basename="api-glyph-cluster")
router.register("restorations", RestorationViewSet, basename="api-restoration")
router.register("datings", DatingViewSet, basename="api-dating")
router.register("restorers", RestorerViewSet, basename="api-restorer")
api = router.urls
