// Package corpus keeps findings on disk, as plain files that people can read,
// diff and commit. The minimiser and the file formats are in the packages below it.
package corpus

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"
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
	// Stall is a size that "limits" gave up on. Unlike a hang, it may only be slow.
	Stall Kind = "stall"
)

// Finding is a confirmed failure, or a group of them that look like one bug. It
// holds its shaders as text, so it outlives the generator that made them.
type Finding struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	Kind   Kind   `json:"kind"`
	Count  int    `json:"count"` // of the failures in the group
	// Known is where the bug is tracked. A known finding fails no run.
	Known string `json:"known,omitempty"`

	// Shape is what the failures of the group have in common, in words. Traits
	// are the parts of it by which a repeat can be recognised.
	Shape  string   `json:"shape"`
	Traits []string `json:"traits,omitempty"`
	// Variant names the traits of Reduced, as the keys of Variants do theirs.
	Variant string `json:"variant"`
	// Passes is the shortest list that fails, and Blamed the one after which it does.
	Passes []string `json:"passes,omitempty"`
	Blamed string   `json:"blamed,omitempty"`
	// AllPasses is the list that they came from, while the finding is unfinished.
	AllPasses []string `json:"all_passes,omitempty"`

	// Grouped is set if later failures of this shape count towards the finding.
	Grouped   bool `json:"grouped"`
	Minimised bool `json:"minimised"`
	// Unfinished is set if minimising was cut short. The next run takes it up.
	Unfinished bool `json:"unfinished,omitempty"`

	Compiler
	ToolVersion string    `json:"tool_version"`
	Origin      string    `json:"origin"` // the seed and case, or the file
	FirstSeen   time.Time `json:"first_seen"`
	// Command reproduces it.
	Command string `json:"command"`

	// These are about Reduced.
	Size     int       `json:"size"` // in bytes of GLSL
	Input    []string  `json:"input"`
	Expected string    `json:"expected"`
	Actual   string    `json:"actual"`
	Parting  string    `json:"parting,omitempty"` // the first trip on which the two differ
	Notes    []string  `json:"notes,omitempty"`   // what the target said it did
	Control  string    `json:"control,omitempty"` // what the control run showed
	InputMap *InputMap `json:"input_map,omitempty"`

	// Replays has the latest for each compiler.
	Replays []Replay `json:"replays,omitempty"`
	// Counts splits Count by run, so that merging a corpus twice counts nothing twice.
	Counts map[string]int `json:"counts"`

	Files `json:"-"`
}

// Compiler says what was tested.
type Compiler struct {
	Target        string `json:"target"`           // as --target spells it
	Driver        string `json:"driver,omitempty"` // the software driver, as --driver spells it
	Device        string `json:"device,omitempty"` // the hardware
	TargetVersion string `json:"target_version"`
}

// Is reports whether both are the same target, whatever its version.
func (c Compiler) Is(other Compiler) bool {
	other.TargetVersion = c.TargetVersion
	return c == other
}

// Name returns the target, with its driver or device.
func (c Compiler) Name() string {
	if which := c.Driver + c.Device; which != "" {
		return c.Target + " (" + which + ")"
	}
	return c.Target
}

// Flags returns the words of a command line that select it.
func (c Compiler) Flags() []string {
	switch {
	case c.Device != "":
		return []string{"--target", c.Target, "--device", c.Device}
	case c.Driver != "":
		return []string{"--target", c.Target, "--driver", c.Driver}
	}
	return []string{"--target", c.Target}
}

// Replay is what came of running a stored reproducer again.
type Replay struct {
	Compiler
	Fails bool      `json:"fails"`
	When  time.Time `json:"when"`
}

// NoteReplay keeps r, unless there is a later replay on the same compiler.
func (f *Finding) NoteReplay(r Replay) {
	switch i := slices.IndexFunc(f.Replays, func(old Replay) bool { return old.Is(r.Compiler) }); {
	case i < 0:
		f.Replays = append(f.Replays, r)
	case r.When.After(f.Replays[i].When):
		f.Replays[i] = r
	}
}

// LatestReplay returns the latest on any compiler, or nil.
func (f *Finding) LatestReplay() *Replay {
	if len(f.Replays) == 0 {
		return nil
	}
	return new(slices.MaxFunc(f.Replays, func(a, b Replay) int { return a.When.Compare(b.When) }))
}

// InputMap shows which values of one or two inputs fail, with the others held.
type InputMap struct {
	Across Axis `json:"across"`
	Down   Axis `json:"down,omitzero"`
	// Rows has a Cell for each value across, and a row for each value down, or one row.
	Rows []string `json:"rows"`
}

// Axis is a scalar input and the values that were tried.
type Axis struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Cell is one character of an InputMap's row.
type Cell = byte

// The cells.
const (
	CellFails    Cell = 'X'
	CellPasses   Cell = '.'
	CellUnjudged Cell = '?' // the shader is undefined or too long there
)

// Files are the texts of a finding. The first two are always there.
type Files struct {
	Original, Reduced string // shader_tests
	// Transformed is the shader_test that the target made of Reduced, if it shows that.
	Transformed string
	// Module is Reduced as SPIR-V assembly, and Optimised is what Passes made of that.
	Module, Optimised string
	// Config is an -Oconfig file with as many of the run's passes as avoid the failure.
	Config string
	// Variants are reproducers of the group whose loops differ from those of
	// Reduced, by a name for the difference. One of them may be another bug.
	Variants map[string]string
}

// NewID returns the identifier for a finding that is told apart by parts.
func NewID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}
