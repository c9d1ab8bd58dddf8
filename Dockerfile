# Any image of Debian 12 or later, or Ubuntu 22.04 or later, will do as the base.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
COPY deploy/packages deploy/packages.txt deploy/
RUN deploy/packages build
COPY . .
RUN deploy/build /build sightline && strip /build/sightline

FROM ${BASE}
COPY deploy/packages deploy/packages.txt /tmp/deploy/
RUN /tmp/deploy/packages runtime \
    && apt-get clean \
    && rm -rf /tmp/deploy /var/lib/apt/lists/* \
    && install --directory --owner 7340 --group 7340 /data /maps
COPY --from=build /build/sightline /usr/local/bin/sightline
COPY LICENSE /usr/share/doc/sightline/copyright

# A number, so that Kubernetes can tell that it is not root.
USER 7340:7340
# Loopback inside a container is out of reach. On this address the daemon starts only with
# SIGHTLINE_TOKEN_FILE or --no-auth.
ENV SIGHTLINE_HOST=0.0.0.0
EXPOSE 7340
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s CMD ["sightline", "health"]
ENTRYPOINT ["sightline"]
