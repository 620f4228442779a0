#!/usr/bin/env bash
# Runs "go test -fuzz" on every fuzz test. docs/nightly.md lists the variables.
set -euo pipefail
cd "$(dirname "$0")/.."

die() {
	echo "nightly: $*" >&2
	exit 2
}

time=${TIME:-8h}
[[ $time =~ ^(([0-9]+)h)?(([0-9]+)m)?(([0-9]+)s)?$ ]] || die "TIME is like 8h, 1h30m or 90s, not '$time'"
seconds=$((10#${BASH_REMATCH[2]:-0} * 3600 + 10#${BASH_REMATCH[4]:-0} * 60 + 10#${BASH_REMATCH[6]:-0}))
((seconds > 0)) || die "TIME must be more than zero"

dir=${NIGHTLY_DIR:-nightly}
[[ $dir == /* ]] || dir=$PWD/$dir
export UNROLLFUZZ_DIR=$PWD UNROLLFUZZ_KEEP_GOING=1
export UNROLLFUZZ_TARGET=${TARGET:-${UNROLLFUZZ_TARGET:-builtin}}
export UNROLLFUZZ_DRIVER=${DRIVER:-${UNROLLFUZZ_DRIVER:-}} UNROLLFUZZ_PASSES=${PASSES:-${UNROLLFUZZ_PASSES:-}}
export UNROLLFUZZ_CORPUS=${UNROLLFUZZ_CORPUS:-$dir/corpus}

# A package's tests are listed above its "ok" line. FuzzUnroll goes first, so that a bad target shows at once.
# FuzzChild is only the means by which internal/gofuzz tests FuzzUnroll.
listing=$(go test -vet=off -list '^Fuzz' ./...) || die "cannot list the fuzz tests: $listing"
mapfile -t tests < <(awk '/^Fuzz/ && $1 != "FuzzChild" { names[n++] = $1 }
	$1 == "ok" { while (n) { name = names[--n]; print (name != "FuzzUnroll"), name, $2 } }' <<<"$listing" | sort)
((${#tests[@]} > 0)) || die "there are no fuzz tests"

log=$(mktemp)
trap 'rm -f "$log"' EXIT

# Go sometimes takes the end of -fuzztime for a failure. That is then its only message.
only_ran_out_of_time() {
	[[ $(sed -n '/^--- FAIL/,/^FAIL/p' "$log" | sed '1d;$d') == '    context deadline exceeded' ]]
}

failed=()
interrupted=
trap 'interrupted=1' INT
for test in "${tests[@]}"; do
	read -r _ name package <<<"$test"
	cache=$dir/cache/$package
	if [[ $name == FuzzUnroll ]]; then
		share=$((seconds * 800))
		# The same bytes make other shaders for another target.
		cache+=/$(cksum <<<"$UNROLLFUZZ_TARGET $UNROLLFUZZ_DRIVER $UNROLLFUZZ_PASSES" | cut -d ' ' -f 1)
	else
		share=$((seconds * 200 / (${#tests[@]} - 1)))
	fi
	echo "== $name in $package, for $((share / 1000)).$((share % 1000 / 100)) s"
	go test "$package" -run '^$' -fuzz "^$name\$" -fuzztime "${share}ms" ${JOBS:+-parallel "$JOBS"} \
		-args -test.fuzzcachedir="$cache" | tee -i "$log" || only_ran_out_of_time || failed+=("$name")
	[[ -z $interrupted ]] || break
done

if ((${#failed[@]} > 0)); then
	echo "nightly: failed: ${failed[*]}" >&2
	exit 1
fi
[[ -z $interrupted ]] || exit 130
echo "nightly: all ${#tests[@]} fuzz tests passed"
