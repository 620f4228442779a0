export CGO_ENABLED := 0

BIN := bin/unrollfuzz
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
ARCHIVE = unrollfuzz-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)
STAMP = -X github.com/unrollfuzz/unrollfuzz/internal/version.release=$(VERSION)
BENCH ?= .
BENCHTIME ?= 5s
CVISE_CAP ?= 30m
SEED ?= 1

.PHONY: build run test lint bench bench-cvise mutants compilers dist clean

build:
	go build -ldflags '$(STAMP)' -o $(BIN) ./cmd/unrollfuzz

# The first run must find nothing, and the second must find the hang.
run: build
	$(BIN) fuzz --time 3s
	$(BIN) fuzz --target builtin:mesa-105670 --time 20s --max-findings 1; test $$? -eq 1
	@echo "As it should be: the correct unroller passed, and the faulty one was caught."

test:
	go test ./...

lint:
	test -z "$$(gofmt -l .)" || { gofmt -d .; exit 1; }
	go vet ./...
	golangci-lint run

# Without -v, a skipped baseline would not be named.
BENCHMARK = go test ./internal/bench -v -run '^$$' -timeout 0 -target '$(or $(TARGET),gl)'

# BENCH=regexp picks a part, and TARGET the driver for the first finding.
# BENCHFLAGS takes -scale 0.1 for a short run, and -bench-seed N to repeat one.
bench:
	$(BENCHMARK) -bench '$(value BENCH)' -benchtime 0.3s $(BENCHFLAGS)
	go test ./internal/judge -run '^$$' -bench '$(value BENCH)' -benchtime $(BENCHTIME)

bench-cvise:
	$(BENCHMARK) -bench CVise -benchtime 1x -cvise $(CVISE_CAP) $(BENCHFLAGS)

# Looks for each catalogued fault with ten seeds, on one core.
mutants:
	go test ./internal/campaign -run TestMutants -count 1 -cpu 1 -v -seeds 10 -first-seed $(SEED)

# The values go by the environment, unexpanded, so that quotes, spaces and dollars survive.
nightly: override export TIME := $(value TIME)
nightly: override export TARGET := $(value TARGET)
.PHONY: nightly
nightly:
	@scripts/nightly.sh

# Releases to test, as in --target gl:compilers/mesa-26.2.3 or spirv-opt:compilers/spirv-tools-2026.4.
compilers: $(addprefix compilers/mesa-,18.3.1 21.2.5 26.2.3) compilers/spirv-tools-2026.4

compilers/%:
	@command -v micromamba >/dev/null || { echo "make compilers needs micromamba"; exit 1; }
	micromamba create -y -q -p "$(CURDIR)/$@" -c conda-forge $(subst spirv-tools-,spirv-tools=,$(subst mesa-,mesalib=,$*))

dist:
	rm -rf dist/$(ARCHIVE)
	go build -trimpath -ldflags '-s $(STAMP)' \
		-o dist/$(ARCHIVE)/unrollfuzz ./cmd/unrollfuzz
	cp -R README.md CHANGELOG.md docs examples dist/$(ARCHIVE)
	tar -C dist -czf dist/$(ARCHIVE).tar.gz $(ARCHIVE)
	rm -r dist/$(ARCHIVE)

clean:
	rm -rf bin dist
