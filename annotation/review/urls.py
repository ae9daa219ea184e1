from django.urls import include, path

from annotation.review import api, views
from annotation.review.queue import Pile

pages = [
    path("review/", views.review, {"pile": Pile.OPEN}, name="review"),
    path("review/doubted/", views.review, {"pile": Pile.DOUBTED}, name="review_doubted"),
    path("sentences/", views.sentences, name="sentences"),
    path("sentences/<int:pk>/", views.sentence, name="sentence"),
    path("sentences/<int:pk>/gold/", views.sentence_gold, name="sentence_gold"),
]
routes = [
    path("review/", api.Review.as_view(), name="api_review"),
    path("sentences/", api.Sentences.as_view(), name="api_sentences"),
    path("sentences/<int:pk>/", api.OneSentence.as_view(), name="api_sentence"),
    path("sentences/<int:pk>/decisions/", api.Decisions.as_view(), name="api_decisions"),
    path("sentences/<int:pk>/gold/", api.SentenceGold.as_view(), name="api_sentence_gold"),
]
urlpatterns = [path("projects/<slug:project>/", include(pages)), path("api/projects/<slug:project>/", include(routes))]
