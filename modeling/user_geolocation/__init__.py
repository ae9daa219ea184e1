"""From a user's posts to their home region. Nothing here imports torch or spaCy."""
