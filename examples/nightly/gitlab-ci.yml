# Include this from .gitlab-ci.yml, and add a pipeline schedule. It needs
# runners, or a default image, with Debian, root and the Go that go.mod names.
.nightly:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  variables:
    TARGET: gl
    FUZZ_TIME: 45m

nightly-build:
  extends: .nightly
  stage: build
  script:
    - CGO_ENABLED=0 go build -o bin/unrollfuzz ./cmd/unrollfuzz
  artifacts:
    paths: [bin/unrollfuzz]
    expire_in: 2 days

nightly-fuzz:
  extends: .nightly
  stage: test
  needs: [nightly-build]
  parallel: 4 # unrollfuzz takes its shard from CI_NODE_INDEX and CI_NODE_TOTAL.
  timeout: 1h
  script:
    - apt-get update -q
    - apt-get install -qy --no-install-recommends libegl1 libegl-mesa0 libgl1-mesa-dri
    # Exit code 1 is a finding, which the merge judges.
    - bin/unrollfuzz fuzz --target "$TARGET" --seed "$CI_PIPELINE_ID" --time "$FUZZ_TIME" --corpus "nightly/shards/$CI_NODE_INDEX" || [ $? -eq 1 ]
  artifacts:
    when: always
    paths: [nightly/shards/]
    expire_in: 2 days

nightly-merge:
  extends: .nightly
  stage: test
  needs: [nightly-build, nightly-fuzz]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  resource_group: unrollfuzz-corpus
  cache:
    key: unrollfuzz-corpus
    paths: [unrollfuzz-corpus/]
    when: always
  script:
    - examples/nightly/merge.sh nightly/shards/*/
  artifacts:
    when: always
    paths: [nightly/report.html, nightly/junit.xml, unrollfuzz-corpus/]
    reports:
      junit: nightly/junit.xml
