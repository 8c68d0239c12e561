"""Today's date. `TUTOR_TODAY=2027-03-01` sets it, for tests and for running a task as of another day."""

from __future__ import annotations

import os
from datetime import date

from dsl.errors import TutorError


def today() -> date:
    if not (given := os.environ.get("TUTOR_TODAY")):
        return date.today()
    try:
        return date.fromisoformat(given)
    except ValueError:
        raise TutorError(f"TUTOR_TODAY is “{given}”, which is not a date as 2027-03-01 is.") from None
