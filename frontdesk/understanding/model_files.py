"""Puts a model from the hub in a folder: downloaded and converted once, and whole or not at all."""

import json
import logging
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from frontdesk.domain.errors import SetupError

_SIZES = "sizes.json"
"""Beside the converted files. It shows when one has been cut short, as by a copy that was broken off."""


@dataclass(frozen=True)
class ModelFiles:
    name: str
    """On the hub."""
    sources: Sequence[str]
    converted: Sequence[str]
    convert: Callable[[Path, Path], None]
    """From the folder of `sources` to an empty one."""
    megabytes: int
    """The free space that installing it takes."""
    by_hand: str
    """Where someone with no network is to put the `sources`."""
    revision: str | None = None

    def install(self, target: Path, source: Path | None) -> Path:
        """Downloads only if `target` is not whole, and there is no `source` to convert."""
        if is_whole(target, self.converted):
            return target
        from filelock import FileLock

        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{target}.lock"):
                if not is_whole(target, self.converted):
                    self._install(target, source)
        except OSError as error:
            raise SetupError(
                f"Cannot write {self.name} to {target.parent} ({error.strerror or error}). "
                f"Make that folder writable, with {self.megabytes:,} MB free, and try again."
            ) from error
        return target

    def _install(self, target: Path, source: Path | None) -> None:
        download, draft = Path(f"{target}.download"), Path(f"{target}.converting")
        shutil.rmtree(draft, ignore_errors=True)
        if source is None:
            self._download(download)
        draft.mkdir()
        try:
            self.convert(source or download, draft)
            sizes = {name: (draft / name).stat().st_size for name in self.converted}
            (draft / _SIZES).write_text(json.dumps(sizes), encoding="utf-8")
            shutil.rmtree(target, ignore_errors=True)
            draft.rename(target)
        except OSError:
            raise
        except Exception as error:  # safetensors and tokenizers raise no narrower type
            remedy = "Replace or delete them" if source else "Try again, to download them afresh"
            raise SetupError(
                f"The files in {source or download} are damaged, incomplete or of another model "
                f"({error!r}). {remedy}."
            ) from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            shutil.rmtree(download, ignore_errors=True)

    def _download(self, folder: Path) -> None:
        from huggingface_hub import constants, hf_hub_download

        # Xet fetches from its own hosts, whatever mirror HF_ENDPOINT names.
        constants.HF_HUB_DISABLE_XET = True

        print(f"Downloading {self.name} (only this once; it needs {self.megabytes:,} MB).", file=sys.stderr)
        # The hub neither resumes nor removes what a killed process had half fetched.
        for stale in folder.rglob("*.incomplete"):
            stale.unlink()
        # It warns every anonymous client, and a public model needs no token.
        logger = logging.getLogger("huggingface_hub")
        level = logger.level
        logger.setLevel(logging.ERROR)
        try:
            for name in self.sources:
                hf_hub_download(
                    self.name,
                    name,
                    revision=self.revision,
                    local_dir=folder,
                    token=False,
                    tqdm_class=_progress(),
                )
        except Exception as error:  # the hub's errors share no base class with its HTTP client's
            raise SetupError(
                f"Could not download {self.name} ({_cause(error)}). Check the connection and the free space, "
                f"and try again; or set HF_ENDPOINT to a mirror; or put {', '.join(self.sources)} from "
                f"https://huggingface.co/{self.name} in {self.by_hand}."
            ) from error
        finally:
            logger.setLevel(level)


def is_whole(folder: Path, names: Sequence[str]) -> bool:
    if not all((folder / name).is_file() for name in names):
        return False
    try:
        sizes = json.loads((folder / _SIZES).read_bytes())
    except OSError:
        return True  # Another program made the folder.
    except ValueError:
        return False
    return all((folder / name).stat().st_size == sizes.get(name) for name in names)


def _progress() -> Any:
    """The hub draws its bar only on a terminal, so a log or a pipe gets a line every few seconds."""
    from huggingface_hub.utils.tqdm import tqdm

    if sys.stderr.isatty():
        return None
    return partial(tqdm, bar_format="{desc}: {percentage:.0f}%\n", mininterval=3, miniters=1, delay=1)


def _cause(error: BaseException) -> str:
    """The hub wraps a refused connection in an error about its own cache."""
    cause = error.__cause__ or error
    return str(cause).strip().partition("\n")[0].partition(". ")[0].rstrip(".: ") or type(cause).__name__
