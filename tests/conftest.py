import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import samesay

settings.register_profile(
    "samesay",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("samesay")


@pytest.fixture(scope="session")
def data():
    """The public data sets, which lie beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the data sets in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def fast():
    return samesay.load("fast")


TOY_WORDS = (
    "the a dog cat man woman bit saw river bank open closed is not gate query : . , ? red blue big small "
    "runs sleeps eats fish bread 개 사람 ##가 ##이 ##을 ##를 ##s ##ing 물었다 승인 반려 1 2 3"
).split()


@pytest.fixture(scope="session")
def toy_folder(tmp_path_factory):
    """Writes a tiny sentence-transformers folder with random weights."""

    def write(architecture="bert", pooling=None, window=16, files=None, modules=(), **settings):
        import torch
        from tokenizers import Tokenizer, models, pre_tokenizers, processors
        from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

        folder = tmp_path_factory.mktemp("toy")
        vocabulary = {
            word: place for place, word in enumerate(["[CLS]", "[PAD]", "[SEP]", "[UNK]", *TOY_WORDS])
        }
        tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
        PreTrainedTokenizerFast(
            tokenizer_object=tokenizer, pad_token="[PAD]", sep_token="[SEP]"
        ).save_pretrained(folder)
        # As in many published folders, these disagree with the declared window.
        tokenizer.enable_truncation(6)
        tokenizer.enable_padding(length=8, pad_id=1, pad_token="[PAD]")
        tokenizer.save(str(folder / "tokenizer.json"))

        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
        config = AutoConfig.for_model(
            architecture,
            vocab_size=len(vocabulary),
            max_position_embeddings=34,
            pad_token_id=1,
            **sizes | settings,
        )
        torch.manual_seed(0)
        model = AutoModel.from_config(config)
        with torch.no_grad():
            for name, parameter in model.named_parameters():
                parameter += torch.randn_like(parameter) * (1.0 if "word_embeddings" in name else 0.1)
        model.save_pretrained(folder)

        listed = [("", "Transformer"), ("1_Pooling", "Pooling"), *modules]
        contents = {
            "modules.json": [
                {
                    "idx": place,
                    "name": str(place),
                    "path": path,
                    "type": f"sentence_transformers.models.{kind}",
                }
                for place, (path, kind) in enumerate(listed)
            ],
            "sentence_bert_config.json": {"max_seq_length": window},
            "1_Pooling/config.json": pooling
            or {"word_embedding_dimension": 32, "pooling_mode_mean_tokens": True},
        }
        for name, content in (contents | (files or {})).items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(json.dumps(content))
        return folder

    return write


@pytest.fixture(scope="session", autouse=True)
def _own_graph_cache(tmp_path_factory):
    """Toy graphs must not push the user's own out of the cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMESAY_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
