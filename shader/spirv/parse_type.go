package spirv

import (
	"errors"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// plain2D is the Dim, Depth, Arrayed, MS and Sampled of the image in a sampler2D.
var plain2D = []uint32{1, 0, 0, 0, 1}

func (p *parser) declareType(in Inst) error {
	t := &Type{id: in.Arg(0)}
	var named []ID
	switch in.Op {
	case OpTypeVector, OpTypeMatrix, OpTypeImage, OpTypeSampledImage, OpTypeArray:
		named = []ID{in.Arg(1)}
	case OpTypePointer:
		named = []ID{in.Arg(2)}
	case OpTypeStruct:
		named = in.From(1)
	}
	for _, id := range named {
		if p.types[id] == nil || p.types[id].Pointer {
			return errors.New("a SPIR-V type is made from something that is not a type of value")
		}
		t.parts = append(t.parts, p.types[id])
	}
	if in.Op == OpTypePointer {
		*t = *t.parts[0]
		t.Pointer = true
	} else if t.Type = p.valueType(in, t.parts); t.Type == nil || t.Size > shader.MaxValueSize {
		return &Unsupported{in.Op.String()}
	}
	p.types[in.Arg(0)] = t
	return nil
}

// valueType returns the GLSL type that in declares, or nil if there is none.
func (p *parser) valueType(in Inst, parts []*Type) *shader.Type {
	count := int(in.Arg(2))
	switch op := in.Op; {
	case op == OpTypeVoid:
		return shader.Void
	case op == OpTypeBool:
		return shader.Bool
	case op == OpTypeInt && in.Arg(1) == 32 && in.Arg(2) == 0:
		return shader.Uint
	case op == OpTypeInt && in.Arg(1) == 32:
		return shader.Int
	case op == OpTypeFloat && in.Arg(1) == 32:
		return shader.Float
	case op == OpTypeVector && parts[0].IsScalar() && count >= 2 && count <= 4:
		return shader.Vector(parts[0].Kind, count)
	case op == OpTypeMatrix && parts[0].IsVector() && parts[0].Kind == shader.KindFloat && count >= 2 && count <= 4:
		return shader.Matrix(count, parts[0].Rows)
	case op == OpTypeImage && parts[0].Type == shader.Float && len(in.Args) > 7 && slices.Equal(in.Args[2:7], plain2D),
		op == OpTypeSampledImage && parts[0].Type == shader.Sampler2D:
		return shader.Sampler2D
	case op == OpTypeArray:
		if n := p.constants[in.Arg(2)]; n > 0 && n <= shader.MaxValueSize {
			return shader.ArrayOf(parts[0].Type, int(n))
		}
	case op == OpTypeStruct:
		fields := make([]shader.Field, len(parts))
		for i, part := range parts {
			fields[i] = shader.Field{Name: p.notes[target{in.Arg(0), i}].text(), Type: part.Type}
		}
		return shader.StructOf("struct", fields)
	}
	return nil
}
