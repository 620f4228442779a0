# Copy this to .github/workflows/nightly.yml.
name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: unrollfuzz-corpus

env:
  TARGET: gl
  FUZZ_TIME: 45m

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: CGO_ENABLED=0 go build -o bin/unrollfuzz ./cmd/unrollfuzz
      - run: sudo apt-get update -q && sudo apt-get install -qy --no-install-recommends libegl1 libegl-mesa0 libgl1-mesa-dri
      # Exit code 1 is a finding, which the merge judges.
      - run: bin/unrollfuzz fuzz --target "$TARGET" --seed "$GITHUB_RUN_ID" --time "$FUZZ_TIME" --shard "$SHARD" --corpus "nightly/shards/$INDEX" || [ $? -eq 1 ]
        env:
          INDEX: ${{ matrix.shard }}
          SHARD: ${{ strategy.job-index }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: nightly/shards
          include-hidden-files: true # for .runs.json
          overwrite: true
          retention-days: 2

  merge:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: CGO_ENABLED=0 go build -o bin/unrollfuzz ./cmd/unrollfuzz
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
          path: nightly/shards
      # A cache cannot be changed, so each night saves its own and restores the latest.
      - uses: actions/cache/restore@v4
        id: restore
        with:
          path: unrollfuzz-corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - run: examples/nightly/merge.sh nightly/shards/*/
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: unrollfuzz-corpus
          key: ${{ steps.restore.outputs.cache-primary-key }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: |
            nightly/report.html
            nightly/junit.xml
            unrollfuzz-corpus
          include-hidden-files: true
          overwrite: true
