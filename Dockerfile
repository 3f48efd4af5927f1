FROM python:3.12-slim

RUN --mount=target=/source pip install --no-cache-dir "/source[serve]" \
    && useradd --create-home --uid 10001 samesay
USER 10001
ENV HOME=/home/samesay
WORKDIR /home/samesay

# Caches the compiled loops, so that a container starts at once. The home is opened for reading
# because some platforms choose the user's id themselves.
RUN seq -f "Is it warm yet? %g" 200 >texts.txt \
    && samesay cluster texts.txt --model blend --clusters 2 >/dev/null \
    && samesay explain --model blend "$(head -30 texts.txt)" "$(tail -30 texts.txt)" >/dev/null \
    && rm texts.txt \
    && chmod -R a+rX "$HOME"

EXPOSE 8000
# Not urllib, which would send this to any proxy that the environment names.
HEALTHCHECK --start-period=120s CMD ["python", "-c", \
    "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); assert c.getresponse().status == 200"]
# Reachable from outside the container, so it will not start without SAMESAY_API_KEY.
ENTRYPOINT ["samesay", "serve", "--host", "0.0.0.0"]
