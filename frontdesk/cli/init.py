"""`frontdesk init`, and the set-up that a first start does by itself."""

import shlex
import sys

from frontdesk.cli.options import Data, Verbose, open_folder
from frontdesk.domain.errors import SetupError
from frontdesk.domain.files import write_new
from frontdesk.folder.data_folder import STARTER, DataFolder


def command(data: Data = None, verbose: Verbose = False) -> None:

    init(open_folder(data, verbose))


def init(folder: DataFolder) -> None:
    if folder.business_file.exists():
        raise SetupError(
            f"{folder.business_file} already exists, and was left as it is. Name a new folder with --data."
        )
    folder.write_business(STARTER)
    folder.docs.mkdir(exist_ok=True)
    write_new(folder.path / "mcp.json", '{\n  "mcpServers": {}\n}\n')
    print(f"Wrote {folder.business_file}. Describe your business there, then run:")
    print(f"  frontdesk serve --data {shlex.quote(str(folder.path))}")
    print(f"The desk answers questions from the files that you put in {folder.docs}.")


def start_if_new(folder: DataFolder) -> None:
    if folder.business_file.exists():
        return
    if folder.database_file.exists():
        raise SetupError(
            f"{folder.business_file} is missing. Put it back, or write a new one with `frontdesk init`."
        )
    folder.write_business(STARTER)
    print(
        f"Started an empty business: describe yours in {folder.business_file}. "
        "For the sample, run `frontdesk serve --demo` on an empty folder.",
        file=sys.stderr,
    )
