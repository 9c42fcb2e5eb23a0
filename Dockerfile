FROM python:3.11-slim AS install
RUN python -m venv /opt/termloom
COPY . /source
RUN /opt/termloom/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim
# A new volume takes its owner and rights from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home termloom && install -d -o termloom -g termloom -m 700 /data /data/backups
COPY --from=install /opt/termloom /opt/termloom
ENV PATH=/opt/termloom/bin:$PATH TERMLOOM_HOME=/data TERMLOOM_CACHE=/data/cache
USER termloom
WORKDIR /data
EXPOSE 8000
CMD ["termloom", "serve", "--host", "0.0.0.0", "--port", "8000"]
