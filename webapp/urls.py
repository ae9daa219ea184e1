from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from webapp import maps
from webapp.accounts.views import SignIn

handler400 = "webapp.errors.bad_request"
handler403 = "webapp.errors.forbidden"
handler404 = "webapp.errors.not_found"
handler500 = "webapp.errors.crashed"

admin.site.site_header = admin.site.site_title = "Situate"

urlpatterns = [
    path("", include("annotation.labelling.urls")),  # first, because every answer is looked up here
    path("", include("annotation.quality.urls")),
    path("", include("annotation.review.urls")),
    path("", include("webapp.accounts.urls")),
    path("", include("webapp.erasure.urls")),
    path("", include("webapp.events.urls")),
    path("", include("webapp.importing.urls")),
    path("", include("webapp.jobs.urls")),
    path("", include("webapp.operations.urls")),
    path("", include("webapp.places.urls")),
    path("", include("webapp.projects.urls")),
    path("maps/labels.json", maps.labels, name="map_labels"),
    path("maps/<str:name>", maps.library, name="map_library"),
    path("", include("webapp.training.urls")),
    path("", include("webapp.user_geolocation.urls")),
    path("admin/login/", SignIn.as_view(redirect_authenticated_user=False), name="admin_sign_in"),
    path("admin/", admin.site.urls),
    path("api/schema/", SpectacularAPIView.as_view(), name="api_schema"),
    path("api/", SpectacularSwaggerSplitView.as_view(url_name="api_schema", template_name="api.html"), name="api_docs"),
]
