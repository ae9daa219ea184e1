class SituateError(Exception):
    """An expected failure. Its message is shown to the user as it is, so it names the cause and the cure."""
