FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
COPY --from=node /usr/local /usr/local
WORKDIR /source
COPY . .
RUN cargo install --path . --locked --root /built

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --create-home --home-dir /data bastide
COPY --from=build /built/bin/bastide /usr/local/bin/
USER bastide
ENV BASTIDE_DATA=/data
VOLUME /data
EXPOSE 7420/tcp 7420/udp
ENTRYPOINT ["bastide"]
CMD ["serve", "--listen", "0.0.0.0:7420"]
