#!/bin/sh
# C-Vise's test. export refuses a shader that is invalid, or that is undefined or
# endless on every input, and writes probes only for inputs that GLSL decides.
# So whatever C-Vise keeps is well defined. The driver must then miss a probe.
echo >>"$TRIES"
test=$PWD/failure.shader_test
"$UNROLLFUZZ" export failure.frag --max-trips "$MAX_TRIPS" -o "$test" || exit 1
cd "$CHECKOUT" && "$UNROLLFUZZ" run "$test" --target "$TARGET" 2>&1 | grep -q 'probe [0-9]* expected'
