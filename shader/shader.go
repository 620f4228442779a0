// Package shader holds the typed GLSL tree that every other package shares, and
// the Test that carries shaders with their inputs and expected values. It reads,
// checks and prints the tree.
//
// A tree is immutable once built. A transformation makes new nodes along the
// paths that it changes and shares the rest, so trees are cheap to derive and
// safe to use from many goroutines.
//
// Names are only for printing: an expression points at its variable, and the
// printer renames where two names would clash. Every conversion is explicit.
package shader

import (
	"fmt"
	"slices"
	"strings"
)

// Stage is the place of a shader in the pipeline.
type Stage uint8

// The stages.
const (
	Fragment Stage = iota
	Vertex
	Compute
)

func (s Stage) String() string { return [...]string{"fragment", "vertex", "compute"}[s] }

// StageNamed returns the stage with that name.
func StageNamed(name string) (Stage, error) {
	for stage := range Compute + 1 {
		if stage.String() == name {
			return stage, nil
		}
	}
	return 0, fmt.Errorf("there is no stage %q; use fragment, vertex or compute", name)
}

// Shader is one stage's source.
type Shader struct {
	File    string // for messages
	Stage   Stage
	Version Version
	// ES is the version of GLSL ES that it is written in, or zero. Version is then the
	// desktop one that has the same features. Every precision counts as highp.
	ES         Version
	Extensions []string
	// UnrollHints makes the printer put [[unroll]] on every loop, as spirv-opt needs.
	UnrollHints bool
	LocalSize   [3]int // of a compute shader
	Structs     []*Type
	Globals     []*Decl
	Funcs       []*Func // each before its callers
	NumVars     int     // above every Var.ID
}

// Storage says where a variable lives and who sets it.
type Storage uint8

// The storage classes.
const (
	Local Storage = iota
	Global
	Uniform
	In
	Buffer // a member of a shader storage block
	Out
	ParamIn
	ParamOut
	ParamInOut
)

// Var is a variable. It is declared in exactly one place.
type Var struct {
	ID      int // dense within a shader, so that passes can use slices for maps
	Name    string
	Type    *Type
	Storage Storage
	Const   bool
	Flat    bool
	Layout  *Layout // nil for most variables

	ref Expr
}

// Layout places a variable in the shader's interface.
type Layout struct {
	Block     string // the uniform or storage block that holds the variable, if any
	Binding   int    // of the block
	Std430    bool   // and not std140
	Location  int    // NoLocation if none is given
	Component int
}

// NoLocation is the Location of a variable that has no explicit one.
const NoLocation = -1

// NewVar makes a variable for s, which must still be under construction.
func (s *Shader) NewVar(name string, t *Type, storage Storage) *Var {
	return s.NewVarLike(Var{Name: name, Type: t, Storage: storage})
}

// NewVarLike makes a distinct variable with the properties of model.
func (s *Shader) NewVarLike(model Var) *Var {
	v := &model
	v.ID = s.NumVars
	v.ref = Expr{Op: OpVar, Type: v.Type, Var: v}
	s.NumVars++
	return v
}

// Ref returns the expression that names v.
func (v *Var) Ref() *Expr { return &v.ref }

// IsBuiltin reports whether GLSL itself declares v.
func (v *Var) IsBuiltin() bool { return strings.HasPrefix(v.Name, "gl_") }

// IsInput reports whether v gets its value from outside the shader.
func (v *Var) IsInput() bool { return v.Storage == Uniform || v.Storage == In }

// IsGlobal reports whether every function can see v.
func (v *Var) IsGlobal() bool { return v.Storage >= Global && v.Storage <= Out }

// IsReturned reports whether v is a parameter whose value goes back to the caller.
func (v *Var) IsReturned() bool { return v.Storage == ParamOut || v.Storage == ParamInOut }

// Block returns the name of the block that holds v, or "".
func (v *Var) Block() string {
	if v.Layout == nil {
		return ""
	}
	return v.Layout.Block
}

// Signature identifies a function. Calls point here and not at the Func, so
// they stay valid when its body is replaced.
type Signature struct {
	Name   string
	Params []*Var
	Result *Type
}

// Func is a function definition.
type Func struct {
	*Signature
	Pos  Pos
	Body Block
}

// Main returns the entry point, or nil.
func (s *Shader) Main() *Func {
	for _, f := range slices.Backward(s.Funcs) {
		if f.Name == "main" {
			return f
		}
	}
	return nil
}

// SetMain gives s, which must be under construction, a main with that body.
func (s *Shader) SetMain(body Block) {
	main := &Func{Signature: &Signature{Name: "main", Result: Void}, Body: body}
	if i := slices.Index(s.Funcs, s.Main()); i >= 0 {
		main.Pos, s.Funcs[i] = s.Funcs[i].Pos, main
	} else {
		s.Funcs = append(s.Funcs, main)
	}
}

// AddGlobal declares a variable like model in s, which must be under construction.
func (s *Shader) AddGlobal(model Var) *Var {
	v := s.NewVarLike(model)
	s.Globals = append(s.Globals, &Decl{Var: v})
	return v
}

// Func returns the definition of sig, or nil.
func (s *Shader) Func(sig *Signature) *Func {
	for _, f := range s.Funcs {
		if f.Signature == sig {
			return f
		}
	}
	return nil
}

// Global returns the global variable of that name, or nil.
func (s *Shader) Global(name string) *Var {
	for _, d := range s.Globals {
		if d.Var.Name == name {
			return d.Var
		}
	}
	return nil
}

// FreeName returns name, lengthened if need be until no global has it.
func (s *Shader) FreeName(name string) string {
	for s.Global(name) != nil {
		name += "0"
	}
	return name
}

// Color returns the output of a fragment shader that reaches the first colour
// attachment, or nil. Of an array it is the first element that does.
func (s *Shader) Color() *Var {
	var color *Var
	for _, d := range s.Globals {
		v := d.Var
		if s.Stage != Fragment || v.Storage != Out || v.Name == "gl_FragDepth" {
			continue
		}
		if v.Layout != nil && v.Layout.Location == 0 {
			return v
		}
		if color == nil {
			color = v
		}
	}
	return color
}

// Derive returns a copy of s whose lists may be edited, and to which variables
// may be added, without touching s.
func (s *Shader) Derive() *Shader {
	d := *s
	d.Globals = slices.Clone(s.Globals)
	d.Funcs = slices.Clone(s.Funcs)
	return &d
}
