"""From a place's name in a text to an entry of the gazetteer. Nothing here imports spaCy or torch."""
