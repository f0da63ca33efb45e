"""Where the sentence encoder's files come from, and where they are kept."""

from pathlib import Path

from frontdesk.understanding.model_files import ModelFiles, is_whole

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
SOURCE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
CONVERTED_FILES = ("config.json", "tokenizer.json", "model.bin", "vocabulary.json")
FOLDER = "minilm-l12-v2-int8"
"""Change it with the model or the conversion: cached vectors are named after it too."""


def is_ready(cache_dir: Path) -> bool:
    return is_whole(cache_dir / FOLDER, CONVERTED_FILES)


def prepare(cache_dir: Path) -> Path:
    """The converted model's folder. Touches the network only if there is nothing to convert."""
    from frontdesk.understanding.transformer import convert

    source = cache_dir / "source"
    files = ModelFiles(MODEL, SOURCE_FILES, CONVERTED_FILES, convert, 600, str(source), REVISION)
    return files.install(cache_dir / FOLDER, source if is_whole(source, SOURCE_FILES) else None)
