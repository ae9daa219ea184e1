from datetime import date
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling import text
from modeling.errors import SituateError
from modeling.events import pipeline
from modeling.events.corrections import ANY_GUESS, settle
from modeling.events.matching import Matcher, word_forms
from modeling.events.pipeline import Pipeline
from modeling.events.rule_reader import RuleReader
from modeling.events.types import EventType, Rule, chosen, starter_types
from modeling.files import Document
from modeling.linking.loading import starter
from modeling.linking.spelling import plain
from modeling.places.gazetteer import Gazetteer
from modeling.places.place import Precision
from modeling.places.resolver import Resolver
from modeling.sentences import unsplit

THURSDAY = date(2016, 3, 10)


@pytest.fixture(scope="module")
def events_in():
    resolver = Resolver(Gazetteer())

    def extract(story, types=(), day=THURSDAY):
        (result,) = Pipeline(RuleReader(types), starter(), resolver).extract([Document("story", story, day)])
        assert not result.problem
        return [quoted(passage, event) for passage in result.passages for event in passage.events]

    return extract


def quoted(passage, event):
    quote = passage.sentence.quote
    mentions = [
        SimpleNamespace(text=quote(each.span), span=passage.in_document(each.span), place=each.place)
        for each in event.places
    ]
    return SimpleNamespace(**event._asdict(), verb=quote(event.trigger), mentions=mentions)


def only(events, verb):
    (event,) = [event for event in events if event.verb == verb]
    return event


def test_the_papers_running_example(events_in, real_data):
    paper = (real_data.parent / "papers" / "halterman2019.txt").read_text()
    events = events_in(next(line for line in paper.splitlines() if line.startswith("After establishing a foothold")))
    places = {event.verb: [mention.text for mention in event.mentions] for event in events}
    assert (places["establishing"], places["launched"], places["said"]) == (["Tadif", "Al-Bab"], ["Bza'a"], [])


def test_every_verb_but_to_be_and_auxiliaries_is_an_event(events_in):
    events = events_in("The mayor was angry. Police have arrested two men in Nairobi, he said.")
    assert [(event.verb, event.type) for event in events] == [("arrested", "arrest"), ("said", "say")]


def test_offsets_slice_to_the_verb_and_place(events_in):
    story = "Update:\r\n\r\n🔥🇸🇾 “Bad” news came.  Jets bombed a market in Port  Sudan."
    event = only(events_in(story), "bombed")
    (mention,) = event.mentions
    assert story[slice(*mention.span)] == mention.text == "Port  Sudan"
    assert mention.place.country == "SD"


def test_a_country_is_the_country_and_a_state_settles_its_town(events_in):
    (chad,) = only(events_in("Floods hit Chad."), "hit").mentions
    assert (chad.place.precision, chad.place.country) == (Precision.COUNTRY, "TD")
    paris = only(events_in("A fire broke out in Paris, TX."), "broke").mentions[0]
    assert (paris.place.name, paris.place.province) == ("Paris", "TX")


def test_an_unknown_name_stays_unresolved_beside_a_known_one(events_in):
    mentions = only(events_in("Troops fought in Zzyrtaq and Mosul."), "fought").mentions
    assert [(m.text, m.place and m.place.country) for m in mentions] == [("Zzyrtaq", None), ("Mosul", "IQ")]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The army launched a major offensive near Homs.", ["military offensive"]),
        ("An offensive was launched near Homs.", ["military offensive"]),
        ("The offensive that the army launched near Homs has stalled.", ["military offensive"]),
        ("The army launched a counter-offensive near Homs.", ["military offensive"]),
        ("The firm launched a website about the offensive.", []),
        ("Rebels retook the town after a week.", ["territorial capture"]),
        ("Rebels captured Mosul in June.", ["territorial capture"]),
        ("Rebels captured two soldiers near the town.", []),
        ("Troops took control of the bridge.", ["territorial capture"]),
        ("Militants carried out a series of attacks in Kano.", ["attack"]),
        ("The clinic was hit by air strikes.", ["attack"]),
        ("The batter hit the ball at the air show.", []),
        ("Gunmen opened fire on a bus.", ["attack"]),
        ("Thousands of students marched through Santiago.", ["protest"]),
        ("Protesters took to the streets in Khartoum.", ["protest"]),
        ("Two men were arrested in Lagos.", ["arrest"]),
        ("The arrest shocked Lagos.", []),
        ("No protests in Accra today.", []),
        ("Possible attack on Quito.", []),
    ],
)
def test_starter_types(events_in, sentence, expected):
    assert [event.type for event in events_in(sentence, starter_types())] == expected


@pytest.mark.parametrize(
    ("rule", "sentence"),
    [
        (Rule.checked(["Shelled"]), "They are shelling the port."),
        (Rule.checked(["struck"], ["gunmen"]), "A gunman strikes again."),
        (Rule.checked(["to bury"], [], ["Bodies"]), "They buried the body."),
        (Rule.checked(["kidnap; ban"]), "They kidnapped a judge."),
        (Rule.checked(["capture"], ["Houthi"]), "The Houthis captured the port."),
        (Rule.checked(["teargas"], ["troops"]), "A troop teargased the crowd."),
        (Rule.checked(["rearrested"]), "They are rearresting the judge."),
        (Rule.checked(["deplatform"], [], ["vlogger"]), "They deplatformed two vloggers."),
        (Rule.checked(["bomb"], ["U.S."]), "The U.S. bombed the camp."),
        (Rule.checked(["shut down"], [], ["power plant"]), "They shut the power plants down."),
    ],
)
def test_a_term_typed_in_any_form_matches_every_form(events_in, rule, sentence):
    assert len(events_in(sentence, [EventType("mine", (rule,))])) == 1


def test_a_word_that_is_also_a_form_of_another_means_itself():
    assert "wounded" in word_forms("wound", "VERB") and "winding" not in word_forms("wound", "VERB")


@pytest.mark.parametrize("rule", [([],), (["bomb*"],), (["<place>"],), (["hit"], ["{{ 6*7 }}"])])
def test_a_rule_that_could_never_match_is_refused(rule):
    with pytest.raises(SituateError):
        Rule.checked(*rule)


def test_types_are_chosen_by_name():
    assert [each.name for each in chosen(starter_types(), ["Military_Offensive"])] == ["military offensive"]
    assert chosen(starter_types(), ["attack", "all"])[0].name == "attack"
    with pytest.raises(SituateError, match="The types are: “military offensive”"):
        chosen(starter_types(), ["riot"])


@given(
    st.sampled_from(["Rebels", "The warplanes", "Protesters", "Air-strikes", "A bomb"]),
    st.sampled_from(["hit", "TOOK", "have retaken", "carried out", "went off near", "counter-attacked", "bom\xadbed"]),
    st.sampled_from(["Homs", "the villages", "air raids", "a sit-in", "control"]),
)
def test_the_filter_passes_every_sentence_that_matches(subject, verb, thing):
    sentence, matcher = f"{subject} {verb} {thing}.", Matcher(starter_types())
    (doc,) = text.parse([plain(text.tokenise(sentence))], without=["ner"])
    assert matcher.may_match(sentence) or not any(matcher.types_of(token, lambda _: True) for token in doc)


def test_sentences_that_cannot_match_are_not_parsed():
    matcher = Matcher(starter_types())
    assert not matcher.may_match("The council launched a website and held a meeting.")
    assert matcher.may_match("The council held a protest.")


@pytest.mark.parametrize(
    ("sentence", "verb", "status"),
    [
        ("Rebels attacked the base.", "attacked", "happened"),
        ("Rebels did not attack the base.", "attack", "negated"),
        ("Rebels didn’t attack the base.", "attack", "negated"),
        ("Rebels not only attacked the base but burned it.", "attacked", "happened"),
        ("No one was arrested in Lagos.", "arrested", "negated"),
        ("No fewer than ten men were arrested.", "arrested", "happened"),
        ("The army denied bombing the town.", "bombing", "negated"),
        ("Rebels failed to capture the town.", "capture", "negated"),
        ("Police prevented them from entering the square.", "entering", "negated"),
        ("They left without attacking the town.", "attacking", "negated"),
        ("Police did not charge or arrest him.", "arrest", "negated"),
        ("Police did not charge him but arrested his son.", "arrested", "happened"),
        ("The army will attack the town.", "attack", "planned"),
        ("The army will surround the town and attack it.", "attack", "planned"),
        ("The army is preparing to launch an offensive.", "launch", "planned"),
        ("The army launched an offensive to capture the town.", "capture", "planned"),
        ("If rebels attack the town, many will flee.", "attack", "planned"),
        ("Rebels managed to capture the town.", "capture", "happened"),
        ("Rebels were able to capture the town.", "capture", "happened"),
        ("Rebels did not manage to capture the town.", "capture", "negated"),
        ("Rebels are reported to have captured the town.", "captured", "happened"),
        ("Hundreds gathered in Cairo to protest the law.", "protest", "happened"),
        ("The army could not prevent militants from seizing Mosul.", "seizing", "happened"),
        ("Troops failed to stop rebels from capturing Homs.", "capturing", "happened"),
        ("Workers blocked roads in Lagos to protest fuel prices.", "protest", "happened"),
        ("Russia denied reports that it bombed Idlib.", "bombed", "negated"),
        ("Russia confirmed reports that it bombed Idlib.", "bombed", "happened"),
        ("There is no evidence that rebels attacked Homs.", "attacked", "negated"),
        ("It is not true that rebels attacked Homs.", "attacked", "negated"),
        ("He would not say why rebels attacked the town.", "attacked", "happened"),
    ],
)
def test_negated_and_planned_events_are_marked(events_in, sentence, verb, status):
    assert only(events_in(sentence), verb).status == status


@pytest.mark.parametrize(
    ("sentence", "day", "words"),
    [
        ("Jets bombed Homs.", 10, ""),
        ("Jets bombed Homs on Tuesday.", 8, "on Tuesday"),
        ("On Friday, jets bombed Homs.", 4, "On Friday"),
        ("Jets bombed Homs Thursday morning.", 10, "Thursday"),
        ("Jets bombed Homs last Thursday.", 3, "last Thursday"),
        ("Jets bombed Homs yesterday.", 9, "yesterday"),
        ("Jets bombed Homs last night.", 9, "last night"),
        ("Homs will be bombed on Friday.", 11, "on Friday"),
        ("On Monday jets circled the city and bombed it.", 7, "On Monday"),
        ("Jets bombed Homs, a monitor said on Tuesday.", 10, ""),
        ("A monitor said on Wednesday that jets bombed Homs on Monday.", 7, "on Monday"),
        ("A monitor said that yesterday jets bombed Homs.", 9, "yesterday"),
        ("Jets left Gao and yesterday bombed Kidal.", 9, "yesterday"),
        ("Jets have bombed Homs since Tuesday.", 10, ""),
        ("Jets bombed Homs after Tuesday's talks.", 10, ""),
        ("Jets bombed Homs on Tuesday, January 5.", 10, ""),
        ("Jets bombed Homs during Friday prayers.", 10, ""),
    ],
)
def test_a_plain_day_in_the_clause_moves_the_date(events_in, sentence, day, words):
    event = only(events_in(sentence), "bombed")
    assert (event.date, event.date_words) == (date(2016, 3, day), words)


@pytest.mark.parametrize("day", [None, date.min])
def test_a_day_that_cannot_be_counted_back_from_stays(events_in, day):
    assert only(events_in("Jets bombed Homs yesterday.", day=day), "bombed").date == day


def test_one_bad_story_fails_no_other():
    stories = [Document(number, "Jets bombed Homs.") for number in range(5)]
    stories[3] = Document(3, "Jets bombed \ud83d Homs.")
    stories[1] = Document(1, " \u200b ")
    results = list(Pipeline(RuleReader(), starter(), splitting=unsplit).extract(stories))
    assert [(r.document.id, len(r.passages), bool(r.problem)) for r in results] == [
        (0, 1, False),
        (1, 0, False),
        (2, 1, False),
        (3, 0, True),
        (4, 1, False),
    ]


def test_batches_and_forgetting_words_change_nothing(monkeypatch):
    stories = [Document(n, f"Jets bombed Qx{n}ville. Rebels zorp{n}ed Homs and left Zq{n}. " * 2) for n in range(6)]
    extractor = Pipeline(RuleReader(), starter())

    def outline():
        return [
            (p.start, e.type, e.locations) for r in extractor.extract(stories) for p in r.passages for e in p.events
        ]

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "SENTENCES_AT_ONCE", 1)
        patch.setattr(text, "WORDS_REMEMBERED", 0)
        forgetful = outline()
    assert "Qx0ville" not in text.pipeline().vocab.strings
    assert forgetful == outline()


def test_a_correction_comes_before_keeping_the_most_specific_place():
    iraq, mosul, homs = (Gazetteer().search(name)[0] for name in ("Iraq", "Mosul", "Homs"))
    names = [("zzyrtaq", None), ("iraq", iraq)]
    assert [each.is_kept for each in settle(names, {})] == [True, True]
    assert settle(names, {("zzyrtaq", ANY_GUESS): mosul}) == [(mosul, True, True), (iraq, False, False)]
    assert settle(names, {("zzyrtaq", ANY_GUESS): None}) == [(None, True, False), (iraq, False, True)]
    assert settle(names, {("iraq", homs.number): mosul})[1].place == iraq


def test_a_result_shares_the_day_of_its_cause(events_in):
    event = only(events_in("On Monday, jets bombed Idlib, killing ten people."), "killing")
    assert event.date == date(2016, 3, 7)
