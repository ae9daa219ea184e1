from django.urls import include, path

from annotation.quality import api, gold_views, views

pages = [
    path("agreement/", views.agreement, name="agreement"),
    path("agreement/sources/", views.by_source, name="agreement_by_source"),
    path("agreement/time/", views.over_time, name="agreement_over_time"),
    path("agreement/comparisons/", views.gold_comparisons, name="gold_comparisons"),
    path("agreement/pairs/", views.pairs, name="agreement_pairs"),
    path("agreement/pairs/comparisons/", views.pair_comparisons, name="pair_comparisons"),
    path("sentences/progress/", views.progress, name="progress"),
    path("gold/", gold_views.gold_page, name="gold"),
]
routes = [
    path("agreement/", api.Agreement.as_view(), name="api_agreement"),
    path("agreement/comparisons/", api.GoldComparisons.as_view(), name="api_gold_comparisons"),
    path("agreement/pairs/", api.Pairs.as_view(), name="api_agreement_pairs"),
    path("agreement/pairs/comparisons/", api.PairComparisons.as_view(), name="api_pair_comparisons"),
    path("progress/", api.ProjectProgress.as_view(), name="api_progress"),
    path("gold/", api.Gold.as_view(), name="api_gold"),
    path("gold/moves/", api.GoldMoves.as_view(), name="api_gold_moves"),
    path("gold/shares/", api.GoldShares.as_view(), name="api_gold_shares"),
    path("gold/relabelling/", api.Relabelling.as_view(), name="api_relabelling"),
    path("gold/relabelling/keep/", api.KeepAgreed.as_view(), name="api_keep_agreed"),
]
urlpatterns = [path("projects/<slug:project>/", include(pages)), path("api/projects/<slug:project>/", include(routes))]
