from django.urls import path

from webapp.user_geolocation import api, views

PAGES = "projects/<slug:project>/users/"
API = f"api/{PAGES}"

urlpatterns = [
    path(PAGES, views.results, name="user_geolocation"),
    path(f"{PAGES}maps/<int:pk>/<slug:name>/", views.version_map, name="locator_map"),
    path(f"{PAGES}posts/", views.posts, name="posts"),
    path(f"{PAGES}tagger/", views.tagger, name="tagger"),
    path(f"{PAGES}study/", views.paper, name="entity_study"),
    path(f"{PAGES}entities/", views.entities, name="entity_explorer"),
    path(f"{PAGES}entities/<int:pk>/map/", views.entity_map, name="entity_map"),
    path(f"{PAGES}privacy/", views.privacy, name="privacy"),
    path(f"{API}posts/", api.Posts.as_view(), name="api_posts"),
    path(f"{API}entity-labels/", api.EntityLabels.as_view(), name="api_entity_labels"),
    path(f"{API}wnut/", api.Wnut.as_view(), name="api_wnut"),
    path(f"{API}study/", api.EntityStudy.as_view(), name="api_entity_study"),
    path(f"{API}entities/", api.Entities.as_view(), name="api_entities"),
    path(f"{API}locate/", api.Locate.as_view(), name="api_locate"),
    path(f"{API}reveal/", api.Reveal.as_view(), name="api_reveal"),
]
