package interp

import "github.com/unrollfuzz/unrollfuzz/shader"

// Reason is why a run gave no values.
type Reason uint8

// The reasons.
const (
	// Undefined: the shader did something that GLSL gives no meaning.
	Undefined Reason = iota + 1
	// Unpromised: IEEE gives an answer, but a correct compiler may give another.
	// Only a Portable run stops for this.
	Unpromised
	// Special is Unpromised, where the cause is a NaN, an infinity or a denormal.
	Special
	// Endless: the shader came back to a state that it had been in.
	Endless
	// OutOfTrips: the shader outran the iteration limit.
	OutOfTrips
	// Unsupported: the test asks for something that the interpreter lacks.
	Unsupported
)

// Stop is the error of a run that gave no values.
type Stop struct {
	Reason  Reason
	File    string
	Pos     shader.Pos
	Msg     string
	Command int // the index in Test.Commands of the draw
}

func (s *Stop) Error() string { return s.Pos.In(s.File) + s.Msg }

// NeverEnds reports whether the shader was still looping.
func (s *Stop) NeverEnds() bool { return s.Reason == Endless || s.Reason == OutOfTrips }

func (p *program) stop(reason Reason, pos shader.Pos, msg string) *Stop {
	return &Stop{Reason: reason, File: p.shader.File, Pos: pos, Msg: msg}
}

// stopOnMarks stops a run in which a marked value decides something.
func (p *program) stopOnMarks(value cell, pos shader.Pos, decided string) *Stop {
	if value&markUnset != 0 {
		return p.stop(Undefined, pos, decided+" depends on a variable that has no value")
	}
	if value&markSpecial != 0 {
		return p.stop(Special, pos, decided+" depends on a NaN, an infinity or a denormal, of which GLSL promises nothing")
	}
	return p.stop(Unpromised, pos, decided+" depends on rounding, a zero's sign or a range that GLSL does not promise")
}
