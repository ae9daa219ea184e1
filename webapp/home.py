"""The folder that holds all that a site's users made."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def prepare(home: Path) -> Path:
    home = home.expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / "files").mkdir(exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    """Made on first use, in a file that only its owner can read."""
    path = home / "secret_key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=home) as private:
            private.write(secrets.token_urlsafe(50))
            private.flush()
            # A link appears whole or not at all, so processes that start together end up with one key.
            with suppress(FileExistsError):
                path.hardlink_to(private.name)
    return path.read_text()
