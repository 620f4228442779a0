#!/bin/sh
# Usage: merge.sh DIR...
# Merges the shards' corpora into ./unrollfuzz-corpus, and writes reports in ./nightly.
# Exits 1 if the corpus then has a finding that is not known.
set -eu
unrollfuzz=${UNROLLFUZZ:-bin/unrollfuzz}

# Findings that were marked and committed, for machines whose corpus you cannot edit.
if [ -d known-findings ]; then
	set -- known-findings "$@"
fi

mkdir -p nightly
"$unrollfuzz" corpus merge "$@"
"$unrollfuzz" report --format html -o nightly/report.html
"$unrollfuzz" report --format junit -o nightly/junit.xml
"$unrollfuzz" corpus list --check
