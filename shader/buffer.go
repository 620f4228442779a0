package shader

// BufferMember is a variable in a shader storage block.
type BufferMember struct {
	Var *Var
	// Words gives the place in the buffer of each of its scalars.
	Words []int
}

// BufferMembers lays out the storage blocks, each from the start of its own buffer.
func (s *Shader) BufferMembers() []BufferMember {
	var members []BufferMember
	layouts := map[string]*bufferLayout{}
	for _, d := range s.Globals {
		if v := d.Var; v.Storage == Buffer {
			if layouts[v.Block()] == nil {
				layouts[v.Block()] = &bufferLayout{std430: v.Layout.Std430}
			}
			members = append(members, BufferMember{v, layouts[v.Block()].place(v.Type, nil)})
		}
	}
	return members
}

// bufferLayout follows section 7.6.2.2 of the OpenGL 4.6 specification, in words.
type bufferLayout struct {
	std430 bool
	end    int
}

func (l *bufferLayout) alignment(t *Type) int {
	if t.Cols == 1 {
		return [...]int{1: 1, 2: 2, 3: 4, 4: 4}[t.Rows]
	}
	most := 1
	if !l.std430 {
		most = 4
	}
	if elem, _ := t.Indexed(); elem != nil {
		return max(most, l.alignment(elem))
	}
	for _, f := range t.Fields {
		most = max(most, l.alignment(f.Type))
	}
	return most
}

func (l *bufferLayout) align(words int) { l.end = (l.end + words - 1) / words * words }

// place appends the places of the scalars of the next value.
func (l *bufferLayout) place(t *Type, words []int) []int {
	alignment := l.alignment(t)
	if l.align(alignment); t.Cols == 1 {
		for range t.Rows {
			words, l.end = append(words, l.end), l.end+1
		}
		return words
	}
	elem, n := t.Indexed()
	for range n {
		words = l.place(elem, words)
		l.align(alignment)
	}
	for _, f := range t.Fields {
		words = l.place(f.Type, words)
	}
	l.align(alignment)
	return words
}
