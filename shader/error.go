package shader

import "fmt"

// Pos is a place in a source file, counted from 1. Generated code has the zero Pos.
type Pos struct {
	Line, Col int32
}

// Error is a problem at a place in a file.
type Error struct {
	File string
	Pos  Pos
	Msg  string
	// Unsupported marks input that may well be valid, but that we cannot handle.
	Unsupported bool
}

// reporter makes the errors for one file. They unwind to catch.
type reporter struct{ file string }

func (r reporter) failAt(pos Pos, format string, args ...any) {
	panic(&Error{File: r.file, Pos: pos, Msg: fmt.Sprintf(format, args...)})
}

func (r reporter) refuse(pos Pos, what string) {
	panic(&Error{File: r.file, Pos: pos, Msg: what + " is not supported", Unsupported: true})
}

func (e *Error) Error() string { return e.Pos.In(e.File) + e.Msg }

// In returns the "file:line:column: " that starts a message, less what is unknown.
func (p Pos) In(file string) string {
	switch {
	case p.Line == 0 && file == "":
		return ""
	case p.Line == 0:
		return file + ": "
	case file == "":
		return fmt.Sprintf("%d:%d: ", p.Line, p.Col)
	}
	return fmt.Sprintf("%s:%d:%d: ", file, p.Line, p.Col)
}

// catch ends the unwinding that the reader and the checker use to leave deep
// recursion at the first error.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}
