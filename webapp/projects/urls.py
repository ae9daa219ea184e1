from django.urls import path

from webapp.projects import api, views

urlpatterns = [
    path("", views.home, name="home"),
    path("projects/<slug:project>/", views.overview, name="overview"),
    path("api/projects/", api.ProjectList.as_view(), name="api_projects"),
]
