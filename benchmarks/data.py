"""Where the benchmarks and the real-data tests find the public data sets, which are not in the repository."""

import os
from pathlib import Path

DATA = Path(os.environ.get("SITUATE_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
