"""sentence-transformers behind a plain FastAPI route, with the encoder that `fast` is built on."""

import sys

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel
from sentence_transformers import SentenceTransformer

model = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", device="cpu")
app = FastAPI()


class Pair(BaseModel):
    left: str
    right: str


@app.post("/v1/score")
def score(pair: Pair):
    left, right = model.encode([pair.left, pair.right], normalize_embeddings=True)
    return {"score": float(left @ right)}


uvicorn.run(app, port=int(sys.argv[1]), log_level="warning", timeout_keep_alive=75)
