"""sentence-transformers behind FastAPI: a plain route, and one that batches the requests that are waiting."""

import asyncio
import sys
from contextlib import asynccontextmanager

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel
from sentence_transformers import SentenceTransformer

model = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", device="cpu")
waiting = asyncio.Queue()
GATHERING_SECONDS = 0.005


class Pair(BaseModel):
    left: str
    right: str


def cosines(pairs):
    vectors = model.encode(
        [text for pair in pairs for text in (pair.left, pair.right)], normalize_embeddings=True
    )
    return (vectors[::2] * vectors[1::2]).sum(axis=1).tolist()


async def run_batches():
    while True:
        batch = [await waiting.get()]
        await asyncio.sleep(GATHERING_SECONDS)
        batch += [waiting.get_nowait() for _ in range(waiting.qsize())]
        pairs, answers = zip(*batch, strict=True)
        for answer, cosine in zip(answers, await asyncio.to_thread(cosines, pairs), strict=True):
            answer.set_result(cosine)


@asynccontextmanager
async def lifespan(app):
    batching = asyncio.create_task(run_batches())
    yield
    batching.cancel()


app = FastAPI(lifespan=lifespan)


@app.post("/plain")
def plain(pair: Pair):
    return {"score": cosines([pair])[0]}


@app.post("/batched")
async def batched(pair: Pair):
    answer = asyncio.get_running_loop().create_future()
    waiting.put_nowait((pair, answer))
    return {"score": await answer}


uvicorn.run(app, port=int(sys.argv[1]), log_level="warning", timeout_keep_alive=75)
