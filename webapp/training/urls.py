from django.urls import path

from webapp.training import api, views
from webapp.training.linker import api as linker_api
from webapp.training.linker import views as linker

PAGES = "projects/<slug:project>/models/"
API = f"api/{PAGES}"

urlpatterns = [
    path(PAGES, linker.results_page, name="models"),
    path(f"{PAGES}errors/", linker.errors_page, name="model_errors"),
    path(f"{PAGES}labels/", linker.groups_page, name="model_groups"),
    path(f"{PAGES}try/", linker.try_page, name="try_sentence"),
    path(f"{PAGES}experiments/<slug:name>/", linker.study_page, name="model_study"),
    path(f"{PAGES}score/", linker.score_again, name="score_versions"),
    path(f"{PAGES}retrain/", views.retrain, name="retrain"),
    path(f"{PAGES}compare/", views.compare_page, name="compare_versions"),
    path(f"{PAGES}versions/<int:pk>/", views.version_page, name="model_version"),
    path(f"{PAGES}versions/<int:pk>/promote/", views.promote, name="promote_version"),
    path(f"{PAGES}versions/<int:pk>/roll-back/", views.roll_back, name="roll_back_version"),
    path(f"{PAGES}versions/<int:pk>/download/", views.download, name="download_version"),
    path(f"{PAGES}versions/of/<slug:purpose>/", views.version_list, name="model_versions"),
    path(f"{PAGES}versions/of/<slug:purpose>/prune/", views.prune, name="prune_versions"),
    path(API, api.VersionList.as_view(), name="api_versions"),
    path(f"{API}prune/", api.Pruning.as_view(), name="api_prune_versions"),
    path(f"{API}<int:pk>/", api.VersionDetail.as_view(), name="api_version"),
    path(f"{API}<int:pk>/promote/", api.Promotion.as_view(), name="api_promote_version"),
    path(f"{API}<int:pk>/roll-back/", api.RollBack.as_view(), name="api_roll_back_version"),
    path(f"{API}<int:pk>/download/", api.VersionDownload.as_view(), name="api_download_version"),
    path(f"{API}<int:pk>/against/<int:old>/", api.VersionComparison.as_view(), name="api_compare_versions"),
    path(f"{API}<int:pk>/results/", linker_api.Results.as_view(), name="api_model_results"),
    path(f"{API}<int:pk>/errors/", linker_api.ErrorList.as_view(), name="api_model_errors"),
    path(f"{API}score/", linker_api.Scoring.as_view(), name="api_score_versions"),
    path(f"{API}experiments/<slug:name>/", linker_api.StudyDetail.as_view(), name="api_model_study"),
    path(f"{API}try/", linker_api.Trial.as_view(), name="api_try_sentence"),
    path(f"{API}link/", linker_api.SentenceLinking.as_view(), name="api_link"),
]
