"""Whether a sentence says that an event happened, that it did not, or that it may."""

from modeling.events.records import Status
from modeling.text import Token


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUTURE = _words("will 'll shall wo")
_MODALS = FUTURE | _words("would 'd may might could can ca should must ought")
_CONDITIONS = _words("if unless whether lest")
_NOBODY = _words("no none nobody nothing neither")
_NOT_NEGATING = _words("only just merely until")
# What a word says about the verb that it governs: "refused to attack", "plans to attack", "began to attack".
_DENYING = _words("deny refuse fail decline refrain avoid prevent unable")
_STOPPING = _words("stop keep bar ban block prohibit deter prevent refrain")
_PLANNING = _words("plan aim intend consider threaten propose discuss plot prepare fear risk hope vow promise expect")
_ENTAILING = _words(
    """manage able begin start continue proceed resume help force compel succeed use dare happen
    gather assemble rally march demonstrate street turn"""
)
_CLAIMS = _words("report claim allegation accusation rumour rumor suggestion evidence proof sign indication")
_REJECTING = _words("deny reject dismiss refute")
_REPORTING = _words("say report believe think know appear seem claim allege")


def status_of(verb: Token) -> Status:
    if _is_negated(verb):
        return Status.NEGATED
    auxiliaries = {child.lower_ for child in verb.children if child.dep_ in ("aux", "auxpass")}
    if auxiliaries & _MODALS or any(child.dep_ == "mark" and child.lower_ in _CONDITIONS for child in verb.children):
        return Status.PLANNED
    head = verb.head
    if verb.dep_ == "conj" and head.pos_ in ("VERB", "AUX") and not _stands_alone(verb):
        return status_of(head)
    if verb.dep_ == "pcomp":
        return _after_preposition(head)
    word = head.lemma_.lower()
    if "to" not in auxiliaries:
        if verb.dep_ not in ("xcomp", "ccomp"):
            return Status.NEGATED if _is_dismissed(verb) else Status.HAPPENED
        if _is_dismissed(verb):
            return Status.NEGATED
        if word in _DENYING:
            return Status.HAPPENED if _is_negated(head) else Status.NEGATED
        if word in _PLANNING:
            return Status.PLANNED
        return status_of(head) if verb.dep_ == "xcomp" else Status.HAPPENED
    if word in _DENYING:
        return Status.NEGATED
    if word in _REPORTING and "have" in auxiliaries:
        return Status.NEGATED if _is_negated(head) else Status.HAPPENED
    return status_of(head.head if head.dep_ == "acomp" else head) if is_entailed(verb) else Status.PLANNED


def is_entailed(verb: Token) -> bool:
    """Whether an infinitive happens when the verb that governs it does: "managed to", "gathered to"."""
    head = verb.head
    if head == verb:
        return False
    went_on = head.lemma_ == "go" and head.i + 1 < len(head.doc) and head.nbor().lower_ == "on"
    took_to_the_streets = head.lemma_ == "take" and any(t.lower_ == "streets" for t in head.doc[head.i : verb.i])
    is_the_act_itself = verb.lemma_ == "protest" and verb.dep_ == "advcl"  # "blocked roads to protest"
    return head.lemma_.lower() in _ENTAILING or went_on or took_to_the_streets or is_the_act_itself


def _is_dismissed(verb: Token) -> bool:
    """Whether its clause is what someone rejects: "denied reports that", "no evidence that", "not true that"."""
    head = verb.head
    if head == verb:
        return False
    if head.lemma_.lower() in _CLAIMS and head.pos_ == "NOUN":
        return _is_nobody(head) or (head.head.lemma_.lower() in _REJECTING and not _is_negated(head.head))
    verdicts = {child.lower_ for child in head.children if child.dep_ == "acomp"} if verb.dep_ == "ccomp" else set()
    return "true" in verdicts if _is_negated(head) else not verdicts.isdisjoint({"false", "untrue"})


def _is_negated(verb: Token) -> bool:
    for child in verb.children:
        following = verb.doc[child.i + 1 : child.i + 2].text.lower()
        if child.dep_ == "neg" and following not in _NOT_NEGATING:
            return True
        if child.lower_ in ("neither", "nor") and child.dep_ in ("preconj", "cc"):
            return True
        if child.dep_ in ("nsubj", "nsubjpass", "dobj") and _is_nobody(child):
            return True
    return False


def _is_nobody(noun: Token) -> bool:
    words = [token for token in (noun, *noun.lefts) if token.lower_ in _NOBODY]
    # "no fewer than ten" are some.
    return any(noun.doc[word.i + 1 : word.i + 2].text not in ("fewer", "less", "more") for word in words)


def _stands_alone(verb: Token) -> bool:
    """Whether a verb after "and" has a tense or a subject of its own, and so is not under the first one's "will"."""
    if any(child.dep_ in ("nsubj", "nsubjpass", "aux", "auxpass") for child in verb.children):
        return not any(child.lower_ == "to" for child in verb.lefts)
    if any(child.lower_ == "nor" for child in verb.head.children):
        return False
    is_contrast = any(child.lower_ == "but" for child in verb.head.children)
    return is_contrast or (verb.tag_ in ("VBD", "VBZ") and verb.tag_ != verb.head.tag_)


def _after_preposition(preposition: Token) -> Status:
    word, governor = preposition.lower_, preposition.head.lemma_.lower()
    if word == "from" and governor in _STOPPING:
        # What someone failed to stop, happened.
        return Status.HAPPENED if status_of(preposition.head) == Status.NEGATED else Status.NEGATED
    if word == "without" or governor in ("instead", "rather"):
        return Status.NEGATED
    if governor in _PLANNING and word in ("at", "on", "of", "for", "about"):
        return Status.PLANNED
    return Status.HAPPENED
