"""Serves a real, very small model with llama.cpp."""

import contextlib
import json
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import gguf
import huggingface_hub
import numpy as np
from gguf.utility import SafetensorsLocal

from idpcs.system.programs import find_program

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"

_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
_LONGEST_REPLY_TOKENS = 32
_START_SECONDS = 120


@contextlib.contextmanager
def serve(log):
    """Yields the base URL."""
    server = find_program("llama-server")
    assert server, "llama-server is not on the PATH. `scripts/test --all` installs it."
    model = _cached_model()
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = {"--host": "127.0.0.1", "--port": port, "--predict": _LONGEST_REPLY_TOKENS, "--seed": 1}
    options |= {"--model": model, "--ctx-size": 8192, "--parallel": 1, "--threads": 1}
    command = [server, "--jinja", *(str(word) for option in options.items() for word in option)]
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            _wait_until_ready(f"http://127.0.0.1:{port}/health", process, log)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _wait_until_ready(url, process, log):
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), urllib.request.urlopen(url, timeout=5):
            return
        time.sleep(0.2)
    raise AssertionError(f"llama-server did not start:\n{log.read_text(encoding='utf-8')}")


def _cached_model():
    model = huggingface_hub.cached_assets_path("idpcs", NAME) / "model-q8.gguf"
    if not model.exists():
        draft = model.with_suffix(".part")
        _convert(Path(huggingface_hub.snapshot_download(NAME, allow_patterns=_FILES)), draft)
        draft.replace(model)
    return model


def _convert(folder, target):
    """From the makers' safetensors to llama.cpp's format."""
    config = _read_json(folder / "config.json")
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    _add_vocabulary(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with SafetensorsLocal(folder / "model.safetensors") as tensors:
        for name, tensor in tensors.items():
            weights = gguf.dequantize(tensor.mmap_bytes(), gguf.GGMLQuantizationType.BF16).reshape(
                tensor.shape
            )
            if count := heads.get(name.split(".")[-2]):
                # llama.cpp rotates neighbouring rows of a head; these weights pair its two halves.
                weights = weights.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
            kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
            data = gguf.quantize(np.ascontiguousarray(weights), kind)
            writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), data, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer, folder):
    tokenizer = _read_json(folder / "tokenizer.json")
    numbers = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(numbers, key=numbers.get)
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def _read_json(file):
    return json.loads(file.read_text(encoding="utf-8"))
