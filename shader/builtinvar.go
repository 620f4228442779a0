package shader

import "slices"

// builtinVar is a variable that GLSL declares.
type builtinVar struct {
	storage Storage
	typ     *Type
	since   Version
}

var builtinVars = [...]map[string]builtinVar{
	Fragment: {
		"gl_FragColor":      {Out, Vec4, 110},
		"gl_FragData":       {Out, ArrayOf(Vec4, 8), 110},
		"gl_FragDepth":      {Out, Float, 110},
		"gl_FragCoord":      {In, Vec4, 110},
		"gl_FrontFacing":    {In, Bool, 110},
		"gl_Color":          {In, Vec4, 110},
		"gl_SecondaryColor": {In, Vec4, 110},
		"gl_TexCoord":       {In, ArrayOf(Vec4, 8), 110},
	},
	Vertex: {
		"gl_Position":            {Out, Vec4, 110},
		"gl_FrontColor":          {Out, Vec4, 110},
		"gl_FrontSecondaryColor": {Out, Vec4, 110},
		"gl_TexCoord":            {Out, ArrayOf(Vec4, 8), 110},
		"gl_Vertex":              {In, Vec4, 110},
		"gl_Color":               {In, Vec4, 110},
		"gl_MultiTexCoord0":      {In, Vec4, 110},
		"gl_BackColor":           {Out, Vec4, 110},
		"gl_PointSize":           {Out, Float, 110},
		"gl_InstanceID":          {In, Int, 140},
		"gl_VertexID":            {In, Int, 130},
	},
	Compute: {
		"gl_LocalInvocationIndex": {In, Uint, 330},
		"gl_LocalInvocationID":    {In, Vector(KindUint, 3), 330},
		"gl_GlobalInvocationID":   {In, Vector(KindUint, 3), 330},
		"gl_WorkGroupID":          {In, Vector(KindUint, 3), 330},
		"gl_NumWorkGroups":        {In, Vector(KindUint, 3), 330},
	},
}

// leftCore gives the version in which a variable left the core profile.
var leftCore = map[string]Version{
	"gl_FragColor": 420, "gl_FragData": 420,
	"gl_Vertex": 140, "gl_Color": 140, "gl_SecondaryColor": 140, "gl_MultiTexCoord0": 140,
	"gl_FrontColor": 140, "gl_BackColor": 140, "gl_FrontSecondaryColor": 140, "gl_TexCoord": 140,
}

// NeedsCompatibility reports whether s uses something that, at its version, only
// the compatibility profile has.
func (s *Shader) NeedsCompatibility() bool {
	return s.ES == 0 && slices.ContainsFunc(s.Globals, func(d *Decl) bool {
		gone, legacy := leftCore[d.Var.Name]
		return legacy && s.Version >= gone
	})
}

// The uniforms that stand in for the matrices of fixed-function GL, so that a Test can set them.
const (
	ProjectionMatrix          = "legacy_projection"
	ModelViewProjectionMatrix = "legacy_mvp"
)

var legacyMatrices = map[string]string{
	"gl_ProjectionMatrix": ProjectionMatrix, "gl_ModelViewProjectionMatrix": ModelViewProjectionMatrix, "gl_ModelViewMatrix": "legacy_model_view",
}

func (s *Shader) legacyMatrix(name string) *Var {
	if v := s.Global(name); v != nil {
		return v
	}
	v := s.AddGlobal(Var{Name: name, Type: Matrix(4, 4), Storage: Uniform})
	s.Globals[len(s.Globals)-1].Init = Construct(v.Type, Literal(KindFloat, Number(KindFloat, 1)))
	return v
}

// Builtin returns the built-in variable of that name, or nil if the stage has
// none. On first use it adds the variable to s, which must be under construction.
func (s *Shader) Builtin(name string) *Var {
	if standIn, ok := legacyMatrices[name]; ok {
		return s.legacyMatrix(standIn)
	}
	info, ok := builtinVars[s.Stage][name]
	if !ok {
		return nil
	}
	if v := s.Global(name); v != nil {
		return v
	}
	return s.AddGlobal(Var{Name: name, Type: info.typ, Storage: info.storage})
}

// Passthrough returns the vertex shader that a Test has if it names none.
func Passthrough(version Version) *Shader {
	s := &Shader{Stage: Vertex, Version: version}
	corner := s.AddGlobal(Var{Name: PositionInput, Type: Vec4, Storage: In})
	s.SetMain(Block{Assign(s.Builtin("gl_Position").Ref(), corner.Ref())})
	return s
}
