package shader

import (
	"fmt"
	"slices"
	"strings"
)

// Version is a desktop GLSL version as #version spells it, such as 130.
type Version int

var knownVersions = []Version{110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460}

// desktopOf gives for each version of GLSL ES the desktop one that has all its features.
var desktopOf = map[Version]Version{100: 120, 300: 330, 310: 430, 320: 450}

// Extensions are those whose features are read, as far as the core features that they became are.
var Extensions = strings.Fields(`GL_ARB_uniform_buffer_object GL_ARB_shader_bit_encoding GL_ARB_shader_texture_lod
	GL_ARB_explicit_attrib_location GL_ARB_explicit_uniform_location GL_ARB_separate_shader_objects GL_ARB_enhanced_layouts
	GL_ARB_arrays_of_arrays GL_ARB_shading_language_420pack GL_ARB_gpu_shader5 GL_EXT_shader_integer_mix
	GL_MESA_shader_integer_functions GL_ARB_compute_shader GL_ARB_shader_storage_buffer_object`)

// ComputeExtensions give GLSL 3.30 the compute shaders of 4.30.
var ComputeExtensions = []string{"GL_ARB_compute_shader", "GL_ARB_shader_storage_buffer_object"}

// Exists reports whether there is such a version of GLSL ES, or of desktop GLSL.
func (v Version) Exists(es bool) bool {
	return es && desktopOf[v] != 0 || !es && slices.Contains(knownVersions, v)
}

// String returns the version as the specifications spell it, such as 1.30.
func (v Version) String() string { return fmt.Sprintf("%d.%02d", int(v)/100, int(v)%100) }

// LowestVersion returns the first GLSL version that has all that s uses.
func (s *Shader) LowestVersion() Version {
	lowest := knownVersions[0]
	need := func(v Version) { lowest = max(lowest, v) }
	if s.Stage == Compute {
		need(430)
		if slices.Contains(s.Extensions, ComputeExtensions[0]) {
			lowest = 330
		}
	}
	for _, t := range s.Structs {
		need(typeVersion(t))
	}
	for _, f := range s.Funcs {
		need(typeVersion(f.Result))
		if f.Result.Kind == KindArray {
			need(120)
		}
		for _, param := range f.Params {
			need(typeVersion(param.Type))
		}
	}
	s.Walk(func(stmt Stmt) {
		switch stmt := stmt.(type) {
		case *Switch:
			need(130)
		case *Decl:
			need(s.declVersion(stmt))
		}
	})
	s.WalkExprs(func(e *Expr) { need(s.exprVersion(e)) })
	return lowest
}

func typeVersion(t *Type) Version {
	var v Version
	switch {
	case t.Kind == KindUint:
		v = 130
	case t.IsMatrix() && t.Rows != t.Cols:
		v = 120
	case t.Kind == KindArray && t.Elem.Kind == KindArray:
		v = 430
	case t.Kind == KindArray:
		v = typeVersion(t.Elem)
	}
	for _, f := range t.Fields {
		v = max(v, typeVersion(f.Type))
	}
	return v
}

func (s *Shader) declVersion(d *Decl) Version {
	v := d.Var
	need := typeVersion(v.Type)
	switch {
	case v.IsBuiltin():
		return builtinVars[s.Stage][v.Name].since
	case v.Layout != nil && v.Layout.Location != NoLocation:
		return max(need, s.locationVersion(v))
	case v.Storage == Buffer && s.Stage != Compute:
		return 430
	case (v.Storage == In || v.Storage == Out) && v.Type.Kind == KindStruct:
		return max(need, 150)
	case v.Block() != "":
		return max(need, 140)
	case v.Flat, v.Storage == Out && s.Stage == Fragment, v.Storage == In && v.Type.IsInteger():
		return max(need, 130)
	case d.Init != nil && (v.Storage == Uniform || v.Type.Kind == KindArray):
		return max(need, 120)
	}
	return need
}

func (s *Shader) locationVersion(v *Var) Version {
	switch {
	case v.Layout.Component != 0:
		return 440
	case v.Storage == Uniform:
		return 430
	case (v.Storage == Out) == (s.Stage == Fragment):
		return 330
	}
	return 410
}

func (s *Shader) exprVersion(e *Expr) Version {
	need := max(ops[e.Op].since, typeVersion(e.Type))
	op := e.Op
	if op == OpAssign && e.With != OpNone {
		op = e.With
	}
	switch op {
	case OpMod, OpShl, OpShr, OpBitAnd, OpBitXor, OpBitOr, OpComplement:
		return max(need, 130)
	case OpAbs, OpSign, OpMin, OpMax, OpClamp, OpMix:
		if op == OpMix && e.Type.Kind != KindFloat {
			return 450
		}
		if e.Args[len(e.Args)-1].Type.Kind != KindFloat {
			return max(need, 130)
		}
	case OpTextureLod:
		if s.Stage != Vertex {
			return 130
		}
	case OpConstruct:
		if e.Type.Kind == KindArray || e.Type.IsMatrix() && e.Args[0].Type.IsMatrix() {
			return max(need, 120)
		}
	case OpAssign, OpEqual, OpNotEqual, OpSelect, OpCall:
		for _, arg := range e.Args {
			if holdsArray(arg.Type) {
				return max(need, 120)
			}
		}
	}
	return need
}

func holdsArray(t *Type) bool {
	for _, f := range t.Fields {
		if holdsArray(f.Type) {
			return true
		}
	}
	return t.Kind == KindArray
}
