from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import gold
from annotation.access import ProjectAPIView
from annotation.models import Role, Sentence
from annotation.quality import inputs
from annotation.review import shapes
from annotation.review.history import history_of
from annotation.review.queue import Count, Pile, waiting
from annotation.review.search import Search, find, listed
from annotation.review.settling import case_of, settle
from annotation.validation import checked

CASES = 20


@extend_schema(tags=["review"], responses=shapes.SentenceDetail)
class ReviewView(ProjectAPIView):
    role = Role.REVIEWER

    def sentence(self, pk: int) -> Sentence:
        return get_object_or_404(self.project.sentences, pk=pk)

    def detail(self, sentence: Sentence, status: int = 200) -> Response:
        parts = {"sentence": listed([sentence.pk])[0], "review": case_of(sentence), "history": history_of(sentence)}
        return Response(shapes.SentenceDetail(parts).data, status=status)


class Sentences(ReviewView):
    @extend_schema(operation_id="sentences_search", parameters=[shapes.SentenceSearch], responses=shapes.SentencePage)
    def get(self, request: Request) -> Response:
        """A page of the sentences that match, in the order of their import."""
        search = Search(**checked(shapes.SentenceSearch, request.query_params))
        return Response(shapes.SentencePage(find(self.project, search)).data)


class OneSentence(ReviewView):
    def get(self, request: Request, pk: int) -> Response:
        """A sentence with a reviewer's options and its whole history."""
        return self.detail(self.sentence(pk))


class Review(ReviewView):
    @extend_schema(parameters=[shapes.ReviewRequest], responses=shapes.ReviewPile)
    def get(self, request: Request) -> Response:
        """The next sentences to settle: `open` ones, or those that the model has `doubted`, the most doubted first."""
        asked = checked(shapes.ReviewRequest, request.query_params)
        ids = waiting(self.project, Pile(asked["pile"]))
        cases = [case_of(self.sentence(pk)) for pk in ids[asked["skip"] :][:CASES]]
        return Response(shapes.ReviewPile({"count": Count.of(ids), "results": cases}).data)


class Decisions(ReviewView):
    @extend_schema(request=shapes.Settlement, responses={201: shapes.SentenceDetail})
    def post(self, request: Request, pk: int) -> Response:
        """Settle a sentence, and close its flags."""
        sentence = self.sentence(pk)
        settle(self.member, sentence, **checked(shapes.Settlement, request.data))
        return self.detail(sentence, 201)


@extend_schema(tags=["gold"])
class SentenceGold(ReviewView):
    role = Role.LEAD

    @extend_schema(request=shapes.NewGold)
    def put(self, request: Request, pk: int) -> Response:
        """Make a sentence gold, or replace its gold."""
        sentence = self.sentence(pk)
        gold.make_gold(sentence, **checked(shapes.NewGold, request.data))
        return self.detail(sentence)

    @extend_schema(request=inputs.GoldUse)
    def patch(self, request: Request, pk: int) -> Response:
        """Give a sentence's gold another use."""
        sentence = self.sentence(pk)
        gold.change_use([sentence.pk], **checked(inputs.GoldUse, request.data))
        return self.detail(sentence)

    def delete(self, request: Request, pk: int) -> Response:
        """Make it an ordinary sentence again."""
        sentence = self.sentence(pk)
        gold.remove_gold(sentence)
        return self.detail(sentence)
