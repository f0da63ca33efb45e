"""Gets Whisper's files from the hub or a folder, converted once to int8 CTranslate2 with no PyTorch."""

import hashlib
import json
import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from safetensors.numpy import load_file

from frontdesk.domain.errors import SetupError
from frontdesk.understanding.model_files import ModelFiles, is_whole

_SOURCE_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
_CONVERTED_FILES = ("config.json", "tokenizer.json", "model.bin")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_BY_HAND = "a folder, and set FRONTDESK_WHISPER_MODEL to it"


def prepare(model: str, cache_dir: Path) -> Path:
    """The converted model's folder. `model` is a folder, converted or not, or a name on the hub."""
    given = Path(model).expanduser()
    if is_whole(given, _CONVERTED_FILES):
        return given
    files = ModelFiles(model, _SOURCE_FILES, _CONVERTED_FILES, _convert, 1500, _BY_HAND)
    if is_whole(given, _SOURCE_FILES):
        weights = (given / "model.safetensors").stat()
        digest = hashlib.sha256(f"{given.resolve()} {weights.st_size} {weights.st_mtime}".encode())
        return files.install(cache_dir / f"whisper-{digest.hexdigest()[:12]}-int8", given)
    if _HUB_NAME.fullmatch(model) and not given.is_dir():
        return files.install(cache_dir / f"{model.replace('/', '--')}-int8", None)
    raise SetupError(
        f'FRONTDESK_WHISPER_MODEL cannot be "{model}". Give a name such as openai/whisper-small, '
        f"or a folder that holds all of {', '.join(_SOURCE_FILES)}."
    )


def _convert(source: Path, target: Path) -> None:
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
