# From the repository's root: docker build -f docker/Dockerfile -t heedbot .
ARG GO_IMAGE=docker.io/library/golang:1.26
ARG BROWSER_IMAGE=docker.io/library/debian:stable-slim

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w ${VERSION:+-X main.version=$VERSION}" -o /out/heedbot ./cmd/heedbot
# The default image has no shell to make folders with. "demo" and "check URL" need /tmp.
RUN mkdir -p /out/data /out/root/tmp && chmod 1777 /out/root/tmp
# The binary embeds the language tables, whose licences ask that these notices go with it.
RUN mkdir -p /out/root/usr/share/doc/heedbot/language-tables && cd storage/dataset/internal/language/tables && \
    cp NOTICE LICENSE.* /out/root/usr/share/doc/heedbot/language-tables/

# For crawl.render: docker build -f docker/Dockerfile --target browser -t heedbot:browser .
FROM ${BROWSER_IMAGE} AS browser
RUN apt-get update && \
    apt-get install -y --no-install-recommends ca-certificates chromium-headless-shell chromium-sandbox tini && \
    rm -rf /var/lib/apt/lists/*
COPY --from=build /out/root/usr/ /usr/
COPY --from=build --chown=65532:65532 /out/data /data
COPY --from=build /out/heedbot /heedbot
USER 65532:65532
ENV HEEDBOT_DATA=/data
VOLUME /data
WORKDIR /data
STOPSIGNAL SIGTERM
# The processes of a browser that has died pass to process 1, which has to reap them.
ENTRYPOINT ["/usr/bin/tini", "--", "/heedbot"]
CMD ["--help"]

# The last stage is the default.
FROM scratch
COPY --from=build /out/root/ /
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build --chown=65532:65532 /out/data /data
COPY --from=build /out/heedbot /heedbot
USER 65532:65532
ENV HEEDBOT_DATA=/data
VOLUME /data
WORKDIR /data
STOPSIGNAL SIGTERM
ENTRYPOINT ["/heedbot"]
CMD ["--help"]
