package target

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/internal/worker"
)

// siteFinder says where foreign code died, and whether that tells its bugs apart.
type siteFinder func(*worker.Death) (site string, telling bool)

var (
	// Go catches a fatal signal in a driver, and prints it with the address.
	goSignal  = regexp.MustCompile(`(?m)^(SIG[A-Z]+): .*\nPC=0x([0-9a-f]+)`)
	assertion = regexp.MustCompile(`(?m)[^\s/]+:\d+: .*Assertion .*|^LLVM ERROR.*`)
)

// commandCrashSite is the siteFinder for a program of its own.
func commandCrashSite(death *worker.Death) (site string, telling bool) {
	if message := assertion.FindString(death.Stderr); message != "" {
		return firstLine(message), true
	}
	return death.How, false
}

// crashSiteIn returns the siteFinder for a driver in a worker, whose addresses locate names.
func crashSiteIn(locate func(uintptr) string) siteFinder {
	return func(death *worker.Death) (string, bool) {
		match := goSignal.FindStringSubmatch(death.Stderr)
		if site, telling := commandCrashSite(death); telling || match == nil {
			return site, telling
		}
		address, _ := strconv.ParseUint(match[2], 16, 64)
		place := locate(uintptr(address))
		// Any bug can end in abort, free or memcpy.
		return match[1] + " in " + place, place != worker.GeneratedCode && !strings.HasPrefix(place, "libc.")
	}
}

func (find siteFinder) isInLLVM(death *worker.Death) bool {
	site, _ := find(death)
	return strings.Contains(site, "LLVM")
}
