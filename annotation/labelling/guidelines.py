"""What annotators read until a lead writes the project's own. The task is that of Halterman 2019."""

DEFAULT_GUIDELINES = """\
For each verb, mark the words that name where its event happened. Judge from the sentence alone.

Mark the most specific named place. In “Shells hit Tadif in Aleppo province”, that is Tadif. If the event happened \
in several places, mark each.

Mark the whole name and nothing else: “Port Sudan”, without “the”, “northern” or “town of”.

A place that acts or speaks is not a location: in “Ankara said”, nothing happened in Ankara. Nor is a nationality.

Verbs in one sentence can have different places, or share one.

Choose “No location” when the sentence does not name where this event happened, even if it names other places. \
That is the right label for about half of all verbs.

Choose “Not an event” for a word that was offered but reports no event, such as “armed” in “armed men”.

Choose “Unsure” when the sentence can be read both ways, and flag it if a reviewer should look."""
