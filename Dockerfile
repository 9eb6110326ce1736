FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
# The image's Go may be older than go.mod asks for.
ENV CGO_ENABLED=0 GOTOOLCHAIN=auto
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=dev
RUN mkdir -p /out/data /out/tmp && \
    GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /project-apps ./cmd/project-apps

FROM scratch
# For PostgreSQL over TLS, and for the metadata documents of OAuth clients.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /out/ /
COPY --from=build /project-apps /usr/local/bin/
USER 65532:65532
ENV PROJECT_APPS_DATA_DIR=/data PROJECT_APPS_ADDR=0.0.0.0:8010 PROJECT_APPS_LOG_FORMAT=json
VOLUME /data
EXPOSE 8010
ENTRYPOINT ["/usr/local/bin/project-apps"]
CMD ["serve"]
