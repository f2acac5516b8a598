from django.urls import path
from rest_framework.routers import SimpleRouter

from restoration.api.inscriptions import GlyphClusterViewSet, InscriptionViewSet
from restoration.api.restorations import RestorationViewSet
from restoration.views import glyphs, inscriptions, workbench

pages = [
    path("inscriptions/", inscriptions.inscription_list, name="inscriptions"),
    path("inscriptions/<str:slug>/", inscriptions.inscription_detail, name="inscription"),
    path("upload/inscriptions/", inscriptions.upload, name="upload-inscriptions"),
    path("glyphs/", glyphs.cluster_list, name="glyphs"),
    path("glyphs/<path:anchor>/", glyphs.cluster_detail, name="glyph-cluster"),
    path("upload/glyph-net/", glyphs.upload, name="upload-glyph-net"),
    path("restore/", workbench.restore, name="restore"),
    path("restore/<uuid:pk>/", workbench.restoration, name="restoration"),
    path("restore/<uuid:pk>/accept/", workbench.accept, name="accept-reading"),
    path("restore/<uuid:pk>/<int:number>/", workbench.restoration, name="restoration"),
    path("restore/<uuid:pk>/<int:number>/accept/", workbench.accept, name="accept-reading"),
]

router = SimpleRouter()
router.register("inscriptions", InscriptionViewSet, basename="api-inscription")
router.register("glyph-clusters", GlyphClusterViewSet, basename="api-glyph-cluster")
router.register("restorations", RestorationViewSet, basename="api-restoration")
api = router.urls
