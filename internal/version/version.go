// Package version names this build.
package version

import (
	"cmp"
	"runtime/debug"
	"sync"
)

// release is set by the Makefile.
var release string

// String returns the release, or else the module version that the go command recorded.
var String = sync.OnceValue(func() string {
	var recorded string
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	return cmp.Or(release, recorded, "(devel)")
})
