"""Training one of the five architectures, from pairs to a saved folder."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from samesay.architectures import ARCHITECTURES, CROSS_ENCODER
from samesay.architectures.hybrid import KIND, NetworkHybrid
from samesay.architectures.morphemes import write_morphemes
from samesay.architectures.word_vectors import WordVectors
from samesay.encoders.spec import EncoderSpec
from samesay.errors import InputError
from samesay.files.sources import TextFile, open_bytes, unpacking
from samesay.meaning.loading import find_model
from samesay.storage.folders import check_destination
from samesay.torch_threads import torch_threads
from samesay.training.alpha import best_alpha, components_of
from samesay.training.architectures.cross_training import fit_cross_encoder
from samesay.training.architectures.siamese_training import fit_siamese
from samesay.training.architectures.word2vec import learn_word_vectors
from samesay.training.examples import Pair, texts_of
from samesay.training.loop import Status, reporting
from samesay.training.stages import Stage, unseen


def train_architecture(
    architecture: str,
    train: Sequence[Pair],
    dev: Sequence[Pair],
    out: Path,
    *,
    encoder: str | None = None,
    corpus: Sequence[Path] = (),
    epochs: int | None = None,
    seed: int = 0,
    checkpoint: Path | None = None,
    threads: int | None = None,
    stage: Stage = unseen,
    report: Callable[[Status], None] = lambda status: None,
) -> None:
    """Train on `train`, choose α on `dev`, and save to `out`. With `checkpoint`, the same call resumes.

    The cross-encoder starts from the base weights of `encoder`, by default `accurate`. The other four
    learn their word vectors from the texts of `train` and the lines of the `corpus` files.
    """
    if architecture not in ARCHITECTURES:
        raise InputError(f"Unknown architecture {architecture!r}. Choose {', '.join(ARCHITECTURES)}.")
    if architecture == CROSS_ENCODER and corpus:
        raise InputError("The cross-encoder has no word vectors to learn, so it takes no corpus.")
    if architecture != CROSS_ENCODER and encoder:
        raise InputError(
            f"'{architecture}' starts from word vectors. Only the cross-encoder takes an encoder."
        )
    if not train or not dev:
        raise InputError("Training needs pairs to fit on and pairs to check on.")
    check_destination(out, KIND)

    with ExitStack() as stack:
        stack.enter_context(torch_threads(threads))
        fitting: Callable[..., NetworkHybrid]
        if architecture == CROSS_ENCODER:
            spec = find_model(encoder or "accurate").spec
            if not isinstance(spec, EncoderSpec):
                raise InputError(f"A cross-encoder needs a transformer's safetensors, which {encoder} lacks.")
            fitting = partial(fit_cross_encoder, spec, threads=threads)
        else:
            vectors = _word_vectors(texts_of(train), corpus, seed, checkpoint, threads, stage)
            fitting = partial(fit_siamese, architecture, stack.enter_context(vectors))
        with stage("Training", 100) as progress:
            count_off = reporting(progress)

            def report_both(status: Status) -> None:
                count_off(status)
                report(status)

            model = fitting(train, dev, epochs=epochs, seed=seed, checkpoint=checkpoint, report=report_both)
        model.threads = threads
        model.alpha = best_alpha(components_of(model, dev), [pair.rating for pair in dev])
        model.save(out)


@contextmanager
def _word_vectors(
    texts: Sequence[str],
    corpus: Sequence[Path],
    seed: int,
    checkpoint: Path | None,
    threads: int | None,
    stage: Stage,
) -> Iterator[WordVectors]:
    """Kept beside the checkpoint until the block ends well, since Word2Vec never repeats a result."""

    def lines() -> Iterator[str]:
        for path in corpus:
            with open_bytes(path, str(path)) as stream, unpacking(str(path)):
                yield from TextFile(stream, str(path), None)
        yield from texts

    # This first reading also finds a missing or damaged file before any long work.
    digest, count = sha256(str(seed).encode()), 0
    for line in lines():
        digest.update(line.encode())
        count += 1
    with TemporaryDirectory() as scratch:
        folder = checkpoint.parent if checkpoint else Path(scratch)
        kept = folder / f"words-{digest.hexdigest()[:16]}.safetensors"
        if not kept.exists():
            folder.mkdir(parents=True, exist_ok=True)
            morphemes = Path(scratch, "morphemes.txt")
            with stage("Splitting into morphemes", count) as progress:
                write_morphemes(lines(), morphemes, threads, progress)
            learn_word_vectors(morphemes, seed, threads, stage).save(kept)
        yield WordVectors.open(kept)
        kept.unlink()
