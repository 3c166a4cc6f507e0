# Heddle's web server. docs/server.md says how to run it, and what of this has been tested.
FROM debian:12-slim AS build
RUN apt-get update \
 && apt-get install -y --no-install-recommends default-jdk-headless maven
COPY . /source
WORKDIR /source
RUN mvn -B -q -P'!browser-tests' -Dmaven.test.skip -pl app -am package \
 && mkdir /opt/heddle \
 && tar -xzf app/target/heddle-*.tar.gz -C /opt/heddle --strip-components=1 --no-same-owner

# Headers, but no compiler or linker of the system's: the server builds nothing.
FROM debian:12-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends default-jre-headless libstdc++-12-dev tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home heddle
COPY --from=build /opt/heddle /opt/heddle
USER heddle
# Fills the cache, so that a container starts quickly and needs to write only to /tmp.
RUN /opt/heddle/heddle /opt/heddle/examples/saxpy.c >/dev/null
EXPOSE 8080
# tini collects the Clang of a worker that was killed.
ENTRYPOINT ["tini", "--", "/opt/heddle/heddle", "serve", "--host", "0.0.0.0"]
