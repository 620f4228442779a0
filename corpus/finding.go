// Package corpus keeps findings on disk, as plain files that people can read,
// diff and commit. The minimiser and the file formats are in the packages below it.
package corpus

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Format is the version of the layout that this release writes.
const Format = 1

// Kind is the way in which a target failed.
type Kind string

// The kinds.
const (
	WrongResult      Kind = "wrong-result"
	NonTermination   Kind = "non-termination"
	Crash            Kind = "crash"
	CompileHang      Kind = "compile-hang"
	Rejected         Kind = "rejected"
	InvalidOutput    Kind = "invalid-output"
	InterfaceChanged Kind = "interface-changed"
)

// Finding is a confirmed failure, or a group of them that look like one bug. It
// holds its shaders as text, so it outlives the generator that made them.
type Finding struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	Kind   Kind   `json:"kind"`
	Count  int    `json:"count"` // of the failures in the group
	// Shape is what the failures of the group have in common.
	Shape     string `json:"shape"`
	Minimised bool   `json:"minimised"`

	Target        string `json:"target"`
	Driver        string `json:"driver,omitempty"`
	Device        string `json:"device,omitempty"`
	TargetVersion string `json:"target_version"`
	ToolVersion   string `json:"tool_version"`
	Origin        string `json:"origin"` // the seed and case, or the file

	// The rest is about Reduced.
	Input    []string `json:"input"`
	Expected string   `json:"expected"`
	Actual   string   `json:"actual"`
	Parting  string   `json:"parting,omitempty"` // the first trip on which the two differ
	Notes    []string `json:"notes,omitempty"`   // what the target said it did
	Control  string   `json:"control,omitempty"` // what the control run showed

	Files `json:"-"`
}

// Files are the shader_tests of a finding.
type Files struct {
	Original    string
	Reduced     string
	Transformed string // what the target made of Reduced, if it shows that
}

// NewID returns the identifier for a finding that is told apart by parts.
func NewID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}
