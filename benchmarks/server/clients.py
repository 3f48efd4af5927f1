"""LlamaIndex's and LiteLLM's own clients against a running server. They need an environment of their own:

pip install litellm llama-index-embeddings-{openai,text-embeddings-inference}
pip install llama-index-postprocessor-{tei,cohere,jinaai}-rerank
python benchmarks/server/clients.py http://127.0.0.1:8000
"""

import os
import socket
import sys

# Without this, LiteLLM fetches its price list when it is imported.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
os.environ["no_proxy"] = "127.0.0.1"

URL, KEY = sys.argv[1], "unused"
QUERY = "How long does delivery take?"
TEXTS = ["Reset your password in the app.", "", "Delivery takes two days."]
FILLED = [text for text in TEXTS if text]


def only_loopback(host, *rest, look_up=socket.getaddrinfo, **options):
    if host not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError(f"A client tried to reach {host}.")
    return look_up(host, *rest, **options)


def nearest(query, vectors):
    products = [sum(a * b for a, b in zip(query, vector, strict=True)) for vector in vectors]
    return FILLED[products.index(max(products))]


def llama_index():
    from llama_index.core.schema import NodeWithScore, TextNode
    from llama_index.embeddings.openai import OpenAIEmbedding
    from llama_index.embeddings.text_embeddings_inference import TextEmbeddingsInference
    from llama_index.postprocessor.cohere_rerank import CohereRerank
    from llama_index.postprocessor.jinaai_rerank import JinaRerank
    from llama_index.postprocessor.tei_rerank import TextEmbeddingInference

    def embed(client):
        return lambda: nearest(client.get_query_embedding(QUERY), client.get_text_embedding_batch(FILLED))

    def rerank(client):
        nodes = [NodeWithScore(node=TextNode(text=text)) for text in TEXTS]
        return lambda: client.postprocess_nodes(nodes, query_str=QUERY)[0].text

    return {
        "OpenAIEmbedding": embed(OpenAIEmbedding(api_base=f"{URL}/v1", api_key=KEY)),
        "TextEmbeddingsInference": embed(TextEmbeddingsInference(model_name="fast", base_url=URL)),
        "TextEmbeddingInference (rerank)": rerank(TextEmbeddingInference(base_url=URL)),
        "CohereRerank": rerank(CohereRerank(base_url=URL, api_key=KEY)),
        "JinaRerank": rerank(JinaRerank(base_url=f"{URL}/v1", api_key=KEY)),
    }


def lite_llm():
    import litellm

    def embed(model, base):
        def call():
            answer = litellm.embedding(model=model, input=[QUERY, *FILLED], api_base=base, api_key=KEY)
            query, *vectors = (entry["embedding"] for entry in answer.data)
            return nearest(query, vectors)

        return call

    def rerank(model, base):
        def call():
            answer = litellm.rerank(model=model, query=QUERY, documents=TEXTS, api_base=base, api_key=KEY)
            return TEXTS[answer.results[0]["index"]]

        return call

    return {
        "embedding, openai/": embed("openai/default", f"{URL}/v1"),
        "embedding, hosted_vllm/": embed("hosted_vllm/default", f"{URL}/v1"),
        **{
            f"rerank, {provider}/": rerank(f"{provider}/default", URL)
            for provider in ("cohere", "huggingface", "jina_ai")
        },
        "rerank, hosted_vllm/": rerank("hosted_vllm/default", f"{URL}/v1"),
    }


def main():
    socket.getaddrinfo, failed = only_loopback, False
    for library, calls in (("LlamaIndex", llama_index()), ("LiteLLM", lite_llm())):
        for name, call in calls.items():
            try:
                outcome = "right" if call() == TEXTS[-1] else "wrong text"
            except Exception as error:
                outcome = f"{type(error).__name__}: {error!s:.300}"
            failed |= outcome != "right"
            print(f"{library} {name}: {outcome}")
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
