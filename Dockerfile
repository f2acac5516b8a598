FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-babelstone-han fonts-hanazono \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src && rm -r /src

RUN useradd --create-home --uid 1000 jiaokan && install -d -o jiaokan /data
USER jiaokan
ENV JIAOKAN_HOME=/data HF_HOME=/data/cache/huggingface PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000

ENTRYPOINT ["jiaokan"]
CMD ["serve", "--host", "0.0.0.0"]
