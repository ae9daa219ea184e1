from django.urls import include, path

from webapp.places import api, views

pages = [
    path("places/gazetteer/", views.gazetteer_page, name="gazetteer"),
    path("places/gazetteer/focus/", views.change_focus, name="change_focus"),
    path("places/gazetteer/imports/", views.add_places, name="add_places"),
    path("places/gazetteer/imports/<slug:import_id>/remove/", views.remove_places, name="remove_places"),
]
routes = [
    path("places/search/", api.PlaceSearch.as_view(), name="api_place_search"),
    path("places/focus/", api.FocusCountries.as_view(), name="api_focus_countries"),
    path("places/imports/", api.PlaceImports.as_view(), name="api_place_imports"),
    path("places/imports/<slug:import_id>/", api.PlaceImportDetail.as_view(), name="api_place_import"),
]
urlpatterns = [path("projects/<slug:project>/", include(pages)), path("api/projects/<slug:project>/", include(routes))]
