"""The sentence encoder's network, on CTranslate2."""

import json
import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from ctranslate2 import specs
from safetensors.numpy import load_file

from frontdesk.domain.errors import SetupError
from frontdesk.understanding.tokenizer import Tokenizer
from frontdesk.understanding.vectors import DIMENSIONS, Vectors

_BATCH_TOKENS = 256
"""A worker keeps the memory of its largest batch, at some 25 kB a token."""
_WORKERS = min(os.cpu_count() or 1, 4)


class Transformer:
    def __init__(self, folder: Path) -> None:
        try:
            self._tokenizer = Tokenizer(folder / "tokenizer.json")
            # A thread for each batch: splitting one batch over threads stalls on a busy machine.
            self._model = ctranslate2.Encoder(str(folder), inter_threads=_WORKERS, intra_threads=1)
        except Exception as error:  # tokenizers raises no narrower type
            raise SetupError(
                f"The sentence encoder in {folder} cannot be read ({error}). "
                "Delete that folder and start again."
            ) from error

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        tokens = [self._tokenizer.encode(text) for text in texts]
        batches: list[list[int]] = []
        for row in sorted(range(len(texts)), key=lambda row: len(tokens[row])):
            if not batches or (len(batches[-1]) + 1) * len(tokens[row]) > _BATCH_TOKENS:
                batches.append([])
            batches[-1].append(row)

        def run(batch: list[int]) -> None:
            states = np.asarray(self._model.forward_batch([tokens[row] for row in batch]).last_hidden_state)
            for row, padded in zip(batch, states, strict=True):
                vectors[row] = padded[: len(tokens[row])].mean(axis=0)

        if len(batches) == 1:
            run(batches[0])
        else:
            with ThreadPoolExecutor(_WORKERS) as pool:
                list(pool.map(run, batches))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


def convert(source: Path, target: Path) -> None:
    """From the hub's files to int8 CTranslate2, with no PyTorch."""
    # A damaged tokenizer must fail now, not at every later start.
    Tokenizer(source / "tokenizer.json")
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    weights = load_file(source / "model.safetensors")

    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every token has type 0, so that embedding folds into the positions.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"encoder.layer.{number}"
        attention = layer.self_attention
        linear(attention.linear[0], *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(attention.linear[1], f"{name}.attention.output.dense")
        norm(attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")

    model = specs.TransformerEncoderModelSpec(encoder)
    model.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    model.config.unk_token = "3"
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    # The encoder is given ids, so it needs a whole vocabulary only to be saved. Loaded, that takes 20 MB.
    (target / "vocabulary.json").write_text(json.dumps([model.config.unk_token]), encoding="utf-8")
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
