FROM python:3.12-slim

RUN --mount=target=/source pip install --no-cache-dir "/source[serve]" \
    && useradd --create-home --uid 10001 samesay
USER 10001
ENV HOME=/home/samesay
WORKDIR /home/samesay

# Fetches the default model, and caches its graph and the compiled kernels, so that a container starts offline.
RUN samesay explain --model blend "Is it warm yet?" "이제 준비됐나요?"

EXPOSE 8000
HEALTHCHECK --start-period=120s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health', timeout=5)"]
# Reachable from outside the container, so it will not start without SAMESAY_API_KEY.
ENTRYPOINT ["samesay", "serve", "--host", "0.0.0.0"]
