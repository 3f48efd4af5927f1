import os
import subprocess
import sys

import pytest

import samesay
from samesay.parallel import thread_count


def modules_after(code):
    script = f"import sys, samesay\n{code}\nprint(*sys.modules)"
    return set(
        subprocess.run(
            [sys.executable, "-c", script], capture_output=True, text=True, check=True
        ).stdout.split()
    )


def test_importing_loads_no_runtime():
    assert not modules_after("") & {"numpy", "numba", "onnxruntime", "tokenizers"}


def test_scoring_needs_no_torch_and_no_hub_client(fast):
    loaded = modules_after("samesay.score('환불 되나요?', '환불받고 싶어요')")
    assert not loaded & {"torch", "transformers", "onnx", "huggingface_hub.file_download"}


def test_small_jobs_load_no_compiler_and_no_scientific_stack(fast):
    jobs = """
texts = ["환불 되나요?", "환불받고 싶어요", "Where is my parcel?", "My parcel is late"]
samesay.Index.build(texts, answers=texts).search("환불")
samesay.cluster(texts).keywords, samesay.cluster(texts, 2), samesay.cluster(texts, threshold=0.5)
samesay.dedupe(texts), samesay.classify(["환불"], texts, "a a b b".split())
samesay.match(texts[::2], texts[1::2]), samesay.compare_documents(*texts[:2])"""
    assert not modules_after(jobs) & {"numba", "scipy", "sklearn", "pandas"}


def test_every_exported_name_exists():
    assert all(getattr(samesay, name) for name in samesay.__all__)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_threads_follow_the_cpus_allowed():
    limit = "import os; os.environ.pop('SAMESAY_THREADS', 0)"
    limit += "; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
    assert "threads=1" in modules_after(
        f"{limit}\nfrom samesay.parallel import *; print(f'threads={{thread_count()}}')"
    )


def test_threads_can_be_set(monkeypatch):
    monkeypatch.setenv("SAMESAY_THREADS", "5")
    assert (thread_count(), thread_count(3)) == (5, 3)
    with pytest.raises(samesay.InputError, match="from 1 to"):
        thread_count(0)
