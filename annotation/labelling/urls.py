from django.urls import path

from annotation.labelling import api, settings, views

urlpatterns = [
    path("api/projects/<slug:project>/queue/", api.LabellingQueue.as_view(), name="api_queue"),
    path("api/projects/<slug:project>/queue/history/", api.History.as_view(), name="api_queue_history"),
    path("api/projects/<slug:project>/queue/<int:pk>/context/", api.Context.as_view(), name="api_queue_context"),
    path("api/projects/<slug:project>/settings/", settings.ProjectSettings.as_view(), name="api_settings"),
    path("projects/<slug:project>/label/", views.label, name="label"),
    path("projects/<slug:project>/settings/", settings.settings_page, name="settings"),
]
