from django.urls import path

from webapp.erasure import api, views

urlpatterns = [
    path("projects/<slug:project>/erase/", views.choose, name="erase"),
    path("projects/<slug:project>/erase/<slug:kind>/<int:pk>/", views.confirm, name="confirm_erasure"),
    path("api/projects/<slug:project>/erasure/", api.Erasables.as_view(), name="api_erasables"),
    path("api/projects/<slug:project>/erasure/<slug:kind>/<int:pk>/", api.Erasure.as_view(), name="api_erasure"),
]
