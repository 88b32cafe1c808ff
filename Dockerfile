FROM python:3.14-slim

WORKDIR /opt/newsrake
COPY requirements.lock requirements-parquet.lock ./
RUN pip install --no-cache-dir --require-hashes -r requirements.lock -r requirements-parquet.lock
COPY pyproject.toml README.md ./
COPY ingest ingest
COPY schema schema
COPY worker worker
RUN pip install --no-cache-dir --no-deps . && useradd --create-home newsrake

USER newsrake
WORKDIR /home/newsrake
ENTRYPOINT ["newsrake"]
CMD ["run"]
