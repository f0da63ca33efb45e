"""`frontdesk understand`."""

import json
from datetime import datetime
from typing import Any

from frontdesk.cli.options import Data, Verbose, open_folder, run
from frontdesk.domain.business import Business
from frontdesk.domain.clock import system_clock
from frontdesk.domain.errors import FrontdeskError, Invalid
from frontdesk.domain.files import input_lines
from frontdesk.domain.text import json_line, storable
from frontdesk.folder.data_folder import DataFolder
from frontdesk.service.jobs import jobs_of
from frontdesk.service.readers import open_readers
from frontdesk.understanding.details import WORKING_NOTES
from frontdesk.understanding.reader import Reading, Situation

_UNREPORTED = WORKING_NOTES | {"when", "choice", "field"}


def command(data: Data = None, verbose: Verbose = False) -> None:
    """It changes nothing, and needs no data folder. `now` and all times are written as 2027-01-04 08:00:00,
    in the business's zone. A bad line gets a line with `error`, and makes the exit code 1.
    """
    run(understand(open_folder(data, verbose)))


async def understand(folder: DataFolder) -> None:
    """Writes a line for each that it reads, a bad one too, so that the two stay side by side."""
    settings, first_mistake = folder.settings, None
    business = folder.business() if folder.business_file.exists() else folder.business_from({})
    async with open_readers(settings, business, jobs := jobs_of(settings)) as readers:
        for number, line in enumerate(input_lines(), 1):
            if not line.strip():
                continue
            try:
                text, now = _parse(line, business)
                written = _written(
                    await readers.best(business, jobs).read(text, Situation(now, business, role="staff"))
                )
            except Invalid as error:
                first_mistake = first_mistake or f"line {number}: {error}"
                written = {"language": None, "intents": [], "slots": {}, "error": f"line {number}: {error}"}
            print(json_line(written), flush=True)
    if first_mistake:
        raise FrontdeskError(f"Standard input, {first_mistake}")


def _parse(line: str, business: Business) -> tuple[str, datetime]:
    try:
        item = json.loads(line)
    except (ValueError, RecursionError):
        item = None
    if not isinstance(item, dict) or not isinstance(item.get("text"), str):
        raise Invalid('write each line as {"text": "…"}.')
    text: str = storable(item["text"])
    if len(text) > business.limits.message_characters:
        raise Invalid(f"the text is over the limit of {business.limits.message_characters} characters.")
    try:
        now = datetime.fromisoformat(item["now"]) if item.get("now") else system_clock()
    except (ValueError, TypeError):
        now = None
    if now is None or not 1900 < now.year < 3000:
        raise Invalid(f'now is "{storable(str(item["now"]))}"; write it as 2027-01-05 09:00:00.')
    return text, business.local(now) if now.tzinfo else now


def _written(reading: Reading) -> dict[str, Any]:
    slots = reading.details.model_dump(mode="json", exclude_none=True, exclude=_UNREPORTED)
    intents = list(dict.fromkeys(request.intent for request in reading.starts))
    return {"language": reading.language, "intents": intents, "slots": slots}
