"""The cache folder, and everything that Situate fetches into it."""

import asyncio
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from modeling.errors import SituateError

PIPELINE_NAME, PIPELINE_VERSION = "en_core_web_md", "3.8.0"


def cache_folder() -> Path:
    """Holds only what can be rebuilt, so deleting it loses nothing."""
    folder = Path(os.environ.get("SITUATE_CACHE") or platformdirs.user_cache_path("situate"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@dataclass(frozen=True)
class Download:
    name: str
    url: str
    sha256: str

    def fetch(self) -> Path:
        """The file in the cache, downloaded and checked if it is not there yet."""
        import pooch

        try:
            return Path(pooch.retrieve(self.url, f"sha256:{self.sha256}", self.name, cache_folder() / "downloads"))
        except ValueError as error:
            raise SituateError(f"{self.url} did not hold the expected file. Try again, or upload it.") from error
        except OSError as error:
            raise SituateError(
                f"Could not download {self.url} ({error.strerror or type(error).__name__}). "
                "Check the connection and try again, or upload the file."
            ) from error


def spacy_pipeline() -> str:
    """What to pass to `spacy.load`: the user's own pipeline, or the standard one, downloaded on first use."""
    if own := os.environ.get("SITUATE_SPACY_PIPELINE"):
        return own
    folder = cache_folder() / f"{PIPELINE_NAME}-{PIPELINE_VERSION}"
    if not folder.is_dir():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            try:
                asyncio.run(_unpack_pipeline(Path(scratch)))
            except Exception as error:  # rattler's errors share no base class
                raise SituateError(
                    f"Could not download spaCy's {PIPELINE_NAME} from conda-forge ({error}). Check the connection, "
                    "or set SITUATE_SPACY_PIPELINE to the name or folder of a pipeline that you have."
                ) from error
            if not folder.is_dir():  # another process may have been quicker
                Path(scratch, "site-packages", PIPELINE_NAME, folder.name).rename(folder)
    return str(folder)


async def _unpack_pipeline(destination: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    wanted = f"spacy-model-{PIPELINE_NAME} =={PIPELINE_VERSION}"
    gateway = Gateway(cache_dir=destination / "index")
    found = await gateway.query(["conda-forge"], ["noarch"], [wanted], recursive=False)
    record = max((record for records in found for record in records), key=lambda record: record.build_number)
    await download_and_extract(Client(), record.url, destination / "package", record.sha256)
    (destination / "package" / "site-packages").rename(destination / "site-packages")
