# Untested: it has never been built. `make check-wheel` tests the same two pip steps outside a container.
FROM python:3.11-slim AS wheels
# Name an index with PyTorch's CPU builds here to leave out several gigabytes of CUDA.
ARG PIP_EXTRA_INDEX_URL
COPY . /source
RUN pip wheel --constraint /source/requirements.lock --wheel-dir /wheels /source

FROM python:3.11-slim
RUN --mount=from=wheels,source=/wheels,target=/wheels \
    pip install --no-cache-dir --no-index --find-links /wheels youin \
    && useradd --create-home youin \
    && install --directory --owner youin --mode 700 /data
USER youin
ENV YOUIN_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["youin"]
CMD ["serve", "--host", "0.0.0.0"]
