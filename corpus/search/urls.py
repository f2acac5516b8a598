from django.urls import path

from corpus.search import views
from corpus.search.api import SearchExportView, SearchView

pages = [
    path("search/", views.search, name="search"),
    path("search/export.csv", views.search_csv, name="search-csv"),
]
api = [
    path("search/", SearchView.as_view(), name="api-search"),
    path("search/export/", SearchExportView.as_view(), name="api-search-csv"),
]
