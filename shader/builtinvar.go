package shader

// builtinVar is a variable that GLSL declares in one stage.
type builtinVar struct {
	stage   Stage
	storage Storage
	typ     *Type
	since   Version
}

var builtinVars = map[string]builtinVar{
	"gl_FragColor":      {Fragment, Out, Vec4, 110},
	"gl_FragData":       {Fragment, Out, ArrayOf(Vec4, 8), 110},
	"gl_FragDepth":      {Fragment, Out, Float, 110},
	"gl_FragCoord":      {Fragment, In, Vec4, 110},
	"gl_FrontFacing":    {Fragment, In, Bool, 110},
	"gl_Color":          {Fragment, In, Vec4, 110},
	"gl_SecondaryColor": {Fragment, In, Vec4, 110},
	"gl_TexCoord":       {Fragment, In, ArrayOf(Vec4, 8), 110},
	"gl_Position":       {Vertex, Out, Vec4, 110},
	"gl_Vertex":         {Vertex, In, Vec4, 110},
	"gl_VertexID":       {Vertex, In, Int, 130},
}

// Builtin returns the built-in variable of that name, or nil if the stage has
// none. On first use it adds the variable to s, which must be under construction.
func (s *Shader) Builtin(name string) *Var {
	info, ok := builtinVars[name]
	if !ok || info.stage != s.Stage {
		return nil
	}
	v := s.Global(name)
	if v == nil {
		v = s.NewVar(name, info.typ, info.storage)
		s.Globals = append(s.Globals, &Decl{Var: v})
	}
	return v
}
