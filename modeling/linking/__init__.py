"""From an event's verb to the words that say where it happened (Halterman 2019).

`examples`, `splits`, `settings`, `cards`, `predictions`, `mistakes` and `published` need neither torch nor spaCy.
"""
