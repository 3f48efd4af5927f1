"""The untrained `fast` and `instant`: public encoders, moved to vocabularies of our own."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from corpora import is_korean
from tokenizers import Tokenizer
from vocabulary import MARK, SPECIAL, build_tokenizer, piece_counts, word_counts

import samesay
from samesay.encoders.adapter import Adapter
from samesay.encoders.pooling import unit
from samesay.encoders.source import HubSource
from samesay.encoders.spec import read_spec
from samesay.encoders.weights import WORD_EMBEDDINGS, Weights
from samesay.meaning.head import Head
from samesay.meaning.loading import start_model
from samesay.meaning.stored import MeaningModel
from samesay.storage.arrays import map_arrays, save_arrays
from samesay.training.tables import write_table

GRANITE = HubSource(
    "ibm-granite/granite-embedding-107m-multilingual", "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
)
LARGER_GRANITE = HubSource(
    "ibm-granite/granite-embedding-278m-multilingual", "a9cb5338491faf32b73dd17b714a31821c021bbf"
)
WINDOW, SENTENCE_WIDTH, TABLE_WIDTH = 128, 320, 256


def moved_embeddings(source, embeddings, tokenizer, counts):
    """Each piece starts as a blend of the source's pieces that spell it, leading a word or inside one."""
    used, first = piece_counts(tokenizer, counts)

    def spelt(text):
        parts = source.model.tokenize(
            source.normalizer.normalize_str(text.removeprefix(MARK)).join([MARK * text.startswith(MARK), ""])
        )
        rows = embeddings[[part.id for part in parts if part.value != MARK] or [source.token_to_id(MARK)]]
        total = rows.astype(np.float32).sum(0)
        return total * np.linalg.norm(rows.astype(np.float32), axis=1).mean() / np.linalg.norm(total)

    rows = []
    for piece in map(tokenizer.id_to_token, range(tokenizer.get_vocab_size())):
        if piece in SPECIAL:
            rows.append(embeddings[source.token_to_id(piece)].astype(np.float32))
        else:
            leading = 0 if piece.startswith(MARK) else first[piece] / (used[piece] + 1)
            rows.append((1 - leading) * spelt(piece) + leading * spelt(MARK + piece))
    return np.array(rows, np.float32)


def write_transformer(folder, counts):
    spec = read_spec(GRANITE)
    source, weights = Tokenizer.from_file(str(spec.tokenizer)), Weights(spec.weights)
    tokenizer = build_tokenizer(source, counts, korean=19_000, english_pieces=13_000, english_words=6_000)
    arrays = {name: weights[name] for name in map_arrays(spec.weights) if name.startswith("encoder.")}
    for name in ("LayerNorm.weight", "LayerNorm.bias", "token_type_embeddings.weight"):
        arrays[f"embeddings.{name}"] = weights[f"embeddings.{name}"]
    positions = "embeddings.position_embeddings.weight"
    arrays[positions] = weights[positions][spec.first_position :][:WINDOW]
    arrays[WORD_EMBEDDINGS] = moved_embeddings(source, weights.mapped(WORD_EMBEDDINGS), tokenizer, counts)

    config = json.loads(spec.files["config.json"].read_bytes())
    kept = ("hidden_size", "intermediate_size", "num_attention_heads", "num_hidden_layers", "layer_norm_eps")
    modules = [("", "Transformer"), ("1_Pooling", "Pooling")]
    settings = {
        "config.json": {name: config[name] for name in kept}
        | {"model_type": "bert", "max_position_embeddings": WINDOW, "vocab_size": tokenizer.get_vocab_size()},
        "modules.json": [
            {"idx": place, "name": str(place), "path": path, "type": f"sentence_transformers.models.{kind}"}
            for place, (path, kind) in enumerate(modules)
        ],
        "1_Pooling/config.json": {"embedding_dimension": spec.width, "pooling_mode": "mean"},
        "config_sentence_transformers.json": {"truncate_dim": SENTENCE_WIDTH},
    }
    (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
    for name, content in settings.items():
        (folder / name).write_text(json.dumps(content, indent=1))
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    save_arrays(arrays, folder / "model.safetensors")


def main_directions(vectors, weights, width):
    centred = vectors - np.average(vectors, 0, weights).astype(np.float32)
    spread, directions = np.linalg.eigh((centred * weights[:, None]).T @ centred)
    # Half-way to whitened, so that a few directions do not decide every cosine.
    return unit(centred @ (directions * spread.clip(1e-9) ** -0.15)[:, ::-1][:, :width].astype(np.float32))


def write_table_start(folder, counts, rated):
    """Each piece starts as what two encoders make of it alone, weighted by its rarity."""
    source = Tokenizer.from_file(str(read_spec(GRANITE).tokenizer))
    tokenizer = build_tokenizer(source, counts, korean=30_000, english_pieces=13_000, english_words=20_000)
    pieces = [tokenizer.id_to_token(number) for number in range(tokenizer.get_vocab_size())]
    used, _ = piece_counts(tokenizer, counts)
    shares = np.array([used[piece] + 1 for piece in pieces], np.float32)
    korean = np.array([is_korean(piece) for piece in pieces])
    shares /= np.where(korean, shares[korean].sum(), shares[~korean].sum())

    texts = [piece.removeprefix(MARK) for piece in pieces]
    teachers = samesay.load(rated), start_model("granite", MeaningModel.unfitted(LARGER_GRANITE))
    parts = []
    for vectors in (teacher.encode(texts) for teacher in teachers):
        for language in (korean, ~korean):
            vectors[language] -= vectors[language].mean(0)
        parts.append(unit(vectors))
    weights = 1e-3 / (1e-3 + shares) + 0.05
    vectors = main_directions(np.hstack(parts), np.sqrt(shares), TABLE_WIDTH) * weights[:, None]
    with TemporaryDirectory() as scratch:
        tokenizer.save(f"{scratch}/tokenizer.json", pretty=False)
        spec = write_table(Path(scratch, "table"), Path(scratch, "tokenizer.json"), vectors, weights)
        MeaningModel(spec, Adapter({}), Head.plain(0.5), folds=True).save(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["fast", "instant"])
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    if arguments.name == "fast":
        write_transformer(arguments.work / "fast-start", word_counts())
    else:
        write_table_start(arguments.work / "instant-start", word_counts(), arguments.work / "rated")


if __name__ == "__main__":
    main()
