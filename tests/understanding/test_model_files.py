"""Installing the encoder, from a stand-in hub on this machine that serves a tiny one."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from safetensors.numpy import save

from frontdesk.domain.errors import SetupError
from frontdesk.understanding import encoder_files
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.vectors import DIMENSIONS

WEIGHTS = "model.safetensors"


def tiny_encoder():
    words, layer = ["<s>", "</s>", "<unk>", "▁", "▁tea", *"teacksoup<>/n"], "encoder.layer.0"
    shapes = {
        f"embeddings.{kind}_embeddings.weight": (len(words), DIMENSIONS)
        for kind in ("word", "position", "token_type")
    }
    for name in ("self.query", "self.key", "self.value", "output.dense"):
        shapes[f"{layer}.attention.{name}.weight"] = (DIMENSIONS, DIMENSIONS)
    for name in ("intermediate", "output"):
        shapes[f"{layer}.{name}.dense.weight"] = (DIMENSIONS, DIMENSIONS)
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes[f"{name}.LayerNorm.weight"] = (DIMENSIONS,)
    shapes |= {name.replace(".weight", ".bias"): (DIMENSIONS,) for name in shapes}
    chance = np.random.default_rng(0)
    config = {
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "vocab_size": len(words),
        "layer_norm_eps": 1e-12,
    }
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False) | {"special": True}
    tokenizer = {
        "version": "1.0",
        "truncation": {"max_length": 8, "strategy": "LongestFirst", "stride": 0},
        "added_tokens": [{"id": at, "content": each, **flags} for at, each in enumerate(words[:3])],
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "add_prefix_space": True},
        "post_processor": {"type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 1]},
        "model": {"type": "Unigram", "unk_id": 2, "vocab": [[each, -1.0] for each in words]},
    }
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        WEIGHTS: save({name: chance.standard_normal(shape, np.float32) for name, shape in shapes.items()}),
    }


@pytest.fixture
def hub(monkeypatch, tmp_path_factory):
    """`.files` are what it serves, `.cut` those whose answer breaks off, and `.sent` those fetched."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = server.files.get(self.path.rpartition("/")[2], b"")
            self.send_response(200 if content else 404)
            self.send_header("X-Repo-Commit", encoder_files.REVISION)
            # As a mirror passes on. Xet would fetch the file from elsewhere.
            self.send_header("X-Xet-Hash", hashlib.sha256(content).hexdigest())
            self.send_header("X-Xet-Refresh-Route", f"{url}/xet-read-token")
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            if content := server.files.get(name := self.path.rpartition("/")[2]):
                server.sent.append(name)
                self.wfile.write(content[: len(content) // 2] if name in server.cut else content)

        def log_message(self, *words):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.cut, server.sent = tiny_encoder(), [], []
        url = f"http://127.0.0.1:{server.server_port}"
        # The hub's client reads HF_ENDPOINT only when it is imported.
        settings = {
            "ENDPOINT": url,
            "HF_HUB_DISABLE_XET": False,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path_factory.mktemp("hub")),
        }
        for name, value in settings.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def encodes(folder):
    tea, cake = Encoder(folder).encode(["tea", "cake"])
    return tea @ tea == pytest.approx(1) and tea @ cake < 0.999


def folders_in(folder):
    return [each.name for each in folder.iterdir() if each.is_dir()]


def test_a_download_that_breaks_off_says_what_to_do_and_a_retry_fetches_only_the_rest(hub, tmp_path):
    hub.cut = [WEIGHTS]
    with pytest.raises(SetupError, match=r"Could not download.*try again.*HF_ENDPOINT") as caught:
        Encoder(tmp_path).load()
    assert "\n" not in str(caught.value) and not encoder_files.is_ready(tmp_path)

    hub.cut, hub.sent = [], []
    assert encodes(tmp_path) and hub.sent == [WEIGHTS]
    assert folders_in(tmp_path) == [encoder_files.FOLDER]


@pytest.mark.parametrize("name", encoder_files.SOURCE_FILES)
def test_a_file_that_arrived_damaged_is_fetched_afresh(hub, tmp_path, name):
    whole = hub.files[name]
    hub.files[name] = whole[: len(whole) // 2]
    with pytest.raises(SetupError, match=r"damaged.*Try again"):
        Encoder(tmp_path).load()
    hub.files[name] = whole
    assert encodes(tmp_path)


def test_what_a_killed_install_left_is_cleared(hub, tmp_path):
    half_fetched = tmp_path / f"{encoder_files.FOLDER}.download" / ".cache" / "a1b2.incomplete"
    for left in (half_fetched, tmp_path / f"{encoder_files.FOLDER}.converting" / "model.bin"):
        left.parent.mkdir(parents=True)
        left.write_text("half")
    hub.cut = [WEIGHTS]
    with pytest.raises(SetupError):
        Encoder(tmp_path).load()
    assert not half_fetched.exists()

    hub.cut = []
    assert encodes(tmp_path) and folders_in(tmp_path) == [encoder_files.FOLDER]


@pytest.mark.parametrize("name", ["model.bin", "tokenizer.json", "sizes.json"])
def test_a_converted_file_that_was_cut_short_is_made_again(hub, tmp_path, name):
    file = encoder_files.prepare(tmp_path) / name
    file.write_bytes(file.read_bytes()[:20])
    assert not encoder_files.is_ready(tmp_path)
    assert encodes(tmp_path)


def test_files_put_there_by_hand_need_no_hub_and_are_kept_even_if_damaged(hub, tmp_path):
    (source := tmp_path / "source").mkdir()
    for name, content in hub.files.items():
        (source / name).write_bytes(content[:-10] if name == WEIGHTS else content)
    with pytest.raises(SetupError, match=r"source are damaged.*Replace"):
        Encoder(tmp_path).load()
    (source / WEIGHTS).write_bytes(hub.files[WEIGHTS])
    assert encodes(tmp_path) and hub.sent == []


def test_a_folder_that_cannot_be_made_is_named(hub, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetupError, match=r"Cannot write.*writable"):
        Encoder(tmp_path / "file" / "cache").load()
