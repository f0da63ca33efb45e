"""Gets the sentence encoder's files: one download, converted to int8 CTranslate2 with no PyTorch."""

import logging
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from domain.errors import SetupError

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
SOURCE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
CONVERTED_FILES = ("config.json", "tokenizer.json", "model.bin", "vocabulary.json")
FOLDER = "minilm-l12-v2-int8"
"""Change it with the model or the conversion: cached vectors are named after it too."""


def is_ready(cache_dir: Path) -> bool:
    return _holds(cache_dir / FOLDER, CONVERTED_FILES)


def prepare(cache_dir: Path) -> Path:
    """The converted model's folder. Touches the network only if there is nothing to convert."""
    if not is_ready(cache_dir):
        try:
            cache_dir.mkdir(parents=True, exist_ok=True)
            with FileLock(cache_dir / "encoder.lock"):
                if not is_ready(cache_dir):
                    _install(cache_dir)
        except OSError as error:
            raise SetupError(
                f"Cannot write the sentence encoder to {cache_dir} ({error.strerror or error}). "
                "Make that folder writable, with 600 MB free, and start again."
            ) from error
    return cache_dir / FOLDER


def _holds(folder: Path, names: tuple[str, ...]) -> bool:
    return all((folder / name).is_file() for name in names)


def _install(cache_dir: Path) -> None:
    from language.transformer import convert

    source, download, draft = cache_dir / "source", cache_dir / "download", cache_dir / "converting"
    if not _holds(source, SOURCE_FILES):
        _download(download, by_hand=source)
        source = download
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        convert(source, draft)
        shutil.rmtree(cache_dir / FOLDER, ignore_errors=True)
        draft.rename(cache_dir / FOLDER)
    except OSError:
        raise
    except Exception as error:  # safetensors and tokenizers raise no narrower type
        remedy = "Start again to download them afresh" if source == download else "Replace or delete them"
        raise SetupError(
            f"The sentence encoder's files in {source} are damaged or incomplete ({error}). {remedy}."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(download, ignore_errors=True)


def _download(folder: Path, by_hand: Path) -> None:
    print("Downloading the sentence encoder (480 MB, only this once).", file=sys.stderr)
    try:
        fetch(MODEL, SOURCE_FILES, folder, REVISION)
    except Exception as error:  # the hub's errors share no base class with its HTTP client's
        raise SetupError(
            f"Could not download the sentence encoder ({cause_of(error)}). "
            "Check the connection and the free space, and start again; or set HF_ENDPOINT to a mirror; "
            f"or put {', '.join(SOURCE_FILES)} from https://huggingface.co/{MODEL} in {by_hand}."
        ) from error


def fetch(model: str, names: tuple[str, ...], folder: Path, revision: str | None = None) -> None:
    from huggingface_hub import hf_hub_download

    # The hub warns every anonymous client, and a public model needs no token.
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        for name in names:
            hf_hub_download(
                model, name, revision=revision, local_dir=folder, token=False, tqdm_class=_progress()
            )
    finally:
        logger.setLevel(level)


def _progress() -> Any:
    """The hub draws its bar only on a terminal, so a log or a pipe gets a line every few seconds."""
    from huggingface_hub.utils.tqdm import tqdm

    if sys.stderr.isatty():
        return None
    return partial(tqdm, bar_format="{desc}: {percentage:.0f}%\n", mininterval=3, miniters=1, delay=1)


def cause_of(error: BaseException) -> str:
    """The hub wraps a refused connection in an error about its own cache."""
    cause = error.__cause__ or error
    return str(cause).strip().partition("\n")[0].partition(". ")[0].rstrip(".: ") or type(cause).__name__
