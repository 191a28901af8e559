# From the top of the repository: docker build -f tools/deploy/Dockerfile -t retick .

FROM debian:bookworm-slim AS build
# The Makefile installs whatever else it needs. With git, recordings name the commit.
RUN apt-get update && apt-get install -y --no-install-recommends git make
WORKDIR /source
COPY . .
RUN make install PREFIX=/usr DESTDIR=/staged

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl libcurl4 libexpat1 libinih1 libjansson4 \
        libmicrohttpd12 libmsgpackc2 libsodium23 libsystemd0 libuv1 libzstd1 zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 -m 0700 /var/lib/retick
COPY --from=build /staged/usr/bin/retickd /staged/usr/bin/retick /usr/bin/
COPY --from=build /staged/usr/lib/retick /usr/lib/retick
COPY --from=build /staged/usr/share/doc/retick/LICENSE /staged/usr/share/doc/retick/third-party-notices.txt \
    /usr/share/doc/retick/

USER 10001:10001
VOLUME /var/lib/retick
# Only the game's port is exposed, so that docker run -P cannot publish the admin API.
EXPOSE 7777/udp
HEALTHCHECK --start-period=2m CMD ["curl", "-fsS", "--noproxy", "*", "http://127.0.0.1:7777/healthz"]

# Nothing outside a container reaches its loopback, so both listen on every address.
ENTRYPOINT ["retickd", "--data", "/var/lib/retick", "--listen", "0.0.0.0", "--admin", "0.0.0.0:7777", "--admin-open"]
CMD ["--key", "/run/secrets/retick/key", "--admin-token-file", "/run/secrets/retick/admin-token", "--keep-mb", "10000"]
