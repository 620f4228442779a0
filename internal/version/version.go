// Package version names this build.
package version

import "runtime/debug"

// release is set by "make dist".
var release string

// String returns the release, or else the module version that the go command recorded.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" && info.Main.Version != "" {
		return info.Main.Version
	}
	if release == "" {
		return "(devel)"
	}
	return release
}
