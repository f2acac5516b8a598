from django.urls import path
from django.views.generic import TemplateView

pages = [path("profiles/<str:slug>/", TemplateView.as_view(template_name="base.html"), name="profile")]
api: list = []
