"""Time sentence-transformers from strings to scores. speed.py runs this, perhaps in another environment.

Standard input: JSON with the encoder's `folder`, a `backend`, a `work` folder, `sets` of pairs and `batches`.
"""

import json
import shutil
import sys
import time
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer


def exported(folder, backend, work, sample):
    """The library's own int8 export, made once."""
    name = {"onnx": "onnx/model_qint8_avx512_vnni.onnx", "openvino": "openvino/openvino_model_qint8.xml"}[
        backend
    ]
    if not (work / name).exists():
        shutil.rmtree(work, ignore_errors=True)
        model = SentenceTransformer(folder, backend=backend, device="cpu")
        model.save(str(work))
        if backend == "onnx":
            from sentence_transformers import export_dynamic_quantized_onnx_model

            export_dynamic_quantized_onnx_model(model, "avx512_vnni", str(work))
        else:
            # The library's helper does this on a data set from the hub; ours calibrates on local texts.
            import nncf
            import openvino

            graph = model[0].auto_model.model
            names = {port.any_name for port in graph.inputs}
            inputs = [
                model.tokenizer(text, return_tensors="np", return_token_type_ids=True) for text in sample
            ]
            calibration = nncf.Dataset([{key: row[key] for key in names} for row in inputs])
            openvino.save_model(
                nncf.quantize(graph, calibration, model_type=nncf.ModelType.TRANSFORMER), work / name
            )
    return SentenceTransformer(str(work), backend=backend, device="cpu", model_kwargs={"file_name": name})


def load(folder, backend, work, sample):
    if backend.endswith(" int8"):
        return exported(folder, backend.split()[0], work, sample)
    if backend == "openvino":
        return SentenceTransformer(folder, backend="openvino", device="cpu")
    if backend == "cuda fp16":
        return SentenceTransformer(folder, device="cuda").half()
    half = {"model_kwargs": {"torch_dtype": torch.bfloat16}} if backend == "bf16" else {}
    return SentenceTransformer(folder, device="cpu", **half)


def score(model, left, right, batch):
    vectors = model.encode(left + right, batch_size=batch, convert_to_tensor=True).float()
    return model.similarity_pairwise(vectors[: len(left)], vectors[len(left) :]).tolist()


def main():
    job = json.load(sys.stdin)
    model = load(job["folder"], job["backend"], Path(job["work"]), job["warm"])
    results = []
    for batch in job["batches"]:
        score(model, job["warm"][:32], job["warm"][32:64], batch)
        for name, (left, right) in job["sets"].items():
            start = time.perf_counter()
            scores = score(model, left, right, batch)
            results.append(
                {"set": name, "batch": batch, "seconds": time.perf_counter() - start, "scores": scores}
            )
    print("\n" + json.dumps(results))


if __name__ == "__main__":
    main()
