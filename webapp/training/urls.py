from django.urls import path

from webapp.training import views
from webapp.training.linker import views as linker

PAGES = "projects/<slug:project>/models/"

urlpatterns = [
    path(PAGES, linker.results_page, name="models"),
    path(f"{PAGES}retrain/", views.retrain, name="retrain"),
    path(f"{PAGES}compare/", views.compare_page, name="compare_versions"),
    path(f"{PAGES}versions/<int:pk>/", views.version_page, name="model_version"),
    path(f"{PAGES}versions/<int:pk>/promote/", views.promote, name="promote_version"),
    path(f"{PAGES}versions/<int:pk>/roll-back/", views.roll_back, name="roll_back_version"),
    path(f"{PAGES}versions/<int:pk>/download/", views.download, name="download_version"),
    path(f"{PAGES}versions/of/<slug:purpose>/", views.version_list, name="model_versions"),
    path(f"{PAGES}versions/of/<slug:purpose>/prune/", views.prune, name="prune_versions"),
]
