"""Gets Whisper's files from the hub or a folder, converted once to int8 CTranslate2 with no PyTorch."""

import hashlib
import json
import logging
import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from domain.errors import SetupError
from language.encoder_files import cause_of, fetch

log = logging.getLogger(__name__)

_SOURCE_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
_CONVERTED_FILES = ("config.json", "tokenizer.json", "model.bin")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def prepare(model: str, cache_dir: Path) -> Path:
    """The converted model's folder. `model` is a folder, converted or not, or a name on the hub."""
    given = Path(model).expanduser()
    if _holds(given, _CONVERTED_FILES):
        return given
    if _holds(given, _SOURCE_FILES):
        weights = (given / "model.safetensors").stat()
        name = hashlib.sha256(f"{given.resolve()} {weights.st_size} {weights.st_mtime}".encode()).hexdigest()
        name = f"whisper-{name[:12]}"
    elif _HUB_NAME.fullmatch(model) and not given.is_dir():
        name = model.replace("/", "--")
    else:
        raise SetupError(
            f'FRONTDESK_WHISPER_MODEL cannot be "{model}". Give a name such as openai/whisper-small, '
            f"or a folder that holds {', '.join(_SOURCE_FILES)}."
        )
    target = cache_dir / f"{name}-int8"
    if not _holds(target, _CONVERTED_FILES):
        try:
            cache_dir.mkdir(parents=True, exist_ok=True)
            with FileLock(cache_dir / "whisper.lock"):
                if not _holds(target, _CONVERTED_FILES):
                    _install(given if given.is_dir() else model, target)
        except OSError as error:
            raise SetupError(
                f"Cannot write Whisper to {cache_dir} ({error.strerror or error}). "
                "Make that folder writable, with 1.5 GB free."
            ) from error
    return target


def _holds(folder: Path, names: tuple[str, ...]) -> bool:
    return all((folder / name).is_file() for name in names)


def _install(model: Path | str, target: Path) -> None:
    download, draft = (target.with_name(f"{target.name}.{step}") for step in ("download", "converting"))
    source = model if isinstance(model, Path) else _download(model, download)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        _convert(source, draft)
        shutil.rmtree(target, ignore_errors=True)
        draft.rename(target)
    except OSError:
        raise
    except Exception as error:  # safetensors raises no narrower type
        raise SetupError(f"The files of {model} are damaged, or are not Whisper's ({error!r}).") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(download, ignore_errors=True)


def _download(model: str, folder: Path) -> Path:
    log.warning("Downloading %s for voice (only this once).", model)
    try:
        fetch(model, _SOURCE_FILES, folder)
    except Exception as error:  # the hub's errors share no base class with its HTTP client's
        raise SetupError(
            f"Could not download {model} ({cause_of(error)}). Check the name and the connection; or set "
            f"HF_ENDPOINT to a mirror; or put {', '.join(_SOURCE_FILES)} from https://huggingface.co/{model} "
            "in a folder, and set FRONTDESK_WHISPER_MODEL to it."
        ) from error
    return folder


def _convert(source: Path, target: Path) -> None:
    from ctranslate2 import specs
    from safetensors.numpy import load_file

    config, generation, tokenizer = (
        json.loads((source / name).read_text(encoding="utf-8")) for name in _SOURCE_FILES[:3]
    )
    weights = {
        name.removeprefix("model."): values.astype(np.float32, copy=False)
        for name, values in load_file(source / "model.safetensors").items()
    }

    def linear(spec: Any, *names: str) -> None:
        parts = [weights.pop(f"{name}.weight") for name in names]
        spec.weight = np.concatenate(parts)
        # Keys have no bias.
        spec.bias = np.concatenate(
            [weights.get(f"{name}.bias", np.zeros(len(parts[0]), np.float32)) for name in names]
        )

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(spec: Any, name: str, *fused: str) -> None:
        for projection, letters in zip(spec.linear, fused, strict=False):
            linear(projection, *(f"{name}.{letter}_proj" for letter in letters))
        linear(spec.linear[-1], f"{name}.out_proj")
        norm(spec.layer_norm, f"{name}_layer_norm")

    sides = ("encoder", "decoder")
    model = specs.WhisperSpec(
        *(config[f"{side}_{size}"] for side in sides for size in ("layers", "attention_heads"))
    )
    linear(model.encoder.conv1, "encoder.conv1")
    linear(model.encoder.conv2, "encoder.conv2")
    model.decoder.embeddings.weight = model.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    for side in sides:
        stack = getattr(model, side)
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    tokens |= {added["id"]: added["content"] for added in tokenizer["added_tokens"]}
    # Older tokenizers leave out the timestamps, which come last.
    model.register_vocabulary(
        [tokens.get(each, f"<|{(each - len(tokens)) * 0.02:.2f}|>") for each in range(config["vocab_size"])]
    )
    model.config.suppress_ids = generation["suppress_tokens"]
    model.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    model.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
