name: termloom

x-termloom: &termloom
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    TERMLOOM_HOME: /data
    DATABASE_URL: postgres://termloom@postgres:5432/termloom
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?copy .env.example to .env and set it there}
    REDIS_URL: redis://redis:6379/0
    TERMLOOM_URL: ${TERMLOOM_URL:-}
    TERMLOOM_MAX_UPLOAD_MB: ${TERMLOOM_MAX_UPLOAD_MB:-}
    TERMLOOM_REQUESTS_PER_MINUTE: ${TERMLOOM_REQUESTS_PER_MINUTE:-}
    TERMLOOM_LOG_FORMAT: json
  volumes:
    - data:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  logging:
    driver: local

services:
  web:
    <<: *termloom
    command: [termloom, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${TERMLOOM_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8000/health/?only=database&only=broker")
      interval: 15s
      timeout: 15s
      start_period: 2m

  worker:
    <<: *termloom
    command: [termloom, worker, --alive-file, /tmp/alive]
    healthcheck:
      test: [CMD-SHELL, find /tmp/alive -mmin -1 | grep -q .]
      interval: 15s
      start_period: 2m

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: termloom
      POSTGRES_DB: termloom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?copy .env.example to .env and set it there}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that runs while the database is first made listens on a socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, termloom]
      interval: 5s
      retries: 20

  redis:
    image: redis:7.2-alpine
    restart: unless-stopped
    # It stores nothing: the job table is the truth, and lost messages are sent again from it.
    command: [redis-server, --port, "6379", --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s
      retries: 20

volumes:
  data:
  database:
