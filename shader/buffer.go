package shader

// BufferMember is a variable in the shader storage block.
type BufferMember struct {
	Var    *Var
	Offset int // in scalars
}

// BufferMembers lays out the shader storage block by the rules of std430.
func (s *Shader) BufferMembers() []BufferMember {
	var members []BufferMember
	end := 0
	for _, d := range s.Globals {
		if v := d.Var; v.Storage == Buffer {
			leaf, _ := v.Type.LeafAt(0)
			offset := (end + leaf.Size - 1) / leaf.Size * leaf.Size
			members, end = append(members, BufferMember{v, offset}), offset+v.Type.Size
		}
	}
	return members
}

// isTight reports whether std430 stores the scalars of t with no gaps between them.
func isTight(t *Type) bool {
	base, _ := t.split()
	return base.IsNumeric() && base.Cols == 1 && base.Rows != 3
}
