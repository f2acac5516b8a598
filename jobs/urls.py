from django.urls import path
from rest_framework.routers import SimpleRouter

from jobs import views
from jobs.api import JobViewSet

pages = [
    path("jobs/", views.job_list, name="jobs"),
    path("jobs/<uuid:pk>/", views.job_detail, name="job"),
    path("jobs/<uuid:pk>/panel/", views.job_panel, name="job-panel"),
    path("jobs/<uuid:pk>/cancel/", views.cancel, name="job-cancel"),
    path("jobs/<uuid:pk>/retry/", views.retry, name="job-retry"),
    path("jobs/<uuid:pk>/delete/", views.delete, name="job-delete"),
]

router = SimpleRouter()
router.register("jobs", JobViewSet, basename="api-job")
api = router.urls
