from django.urls import path

from webapp.importing import api, views

urlpatterns = [
    path("projects/<slug:project>/data/", views.data, name="data"),
    path("projects/<slug:project>/data/uploads/<slug:key>/", views.upload_page, name="upload"),
    path("projects/<slug:project>/data/uploads/<slug:key>/discard/", views.discard_upload, name="discard_upload"),
    path("projects/<slug:project>/data/corpus/", views.import_corpus, name="import_corpus"),
    path("projects/<slug:project>/data/imports/<int:pk>/", views.import_report, name="import_report"),
    path("projects/<slug:project>/data/export/", views.export, name="export_labels"),
    path("api/projects/<slug:project>/labels/", api.Labels.as_view(), name="api_labels"),
    path("api/projects/<slug:project>/documents/", api.Documents.as_view(), name="api_documents"),
    path("api/projects/<slug:project>/documents/preview/", api.DocumentsPreview.as_view(), name="api_preview"),
    path("api/projects/<slug:project>/corpus/", api.CorpusImport.as_view(), name="api_corpus"),
]
