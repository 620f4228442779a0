package shader

import (
	"fmt"
	"strconv"
)

// Kind is what a type is made of.
type Kind uint8

// The kinds. Vectors and matrices have the kind of their components.
const (
	KindVoid Kind = iota
	KindBool
	KindInt
	KindUint
	KindFloat
	KindSampler
	KindArray
	KindStruct
)

// Type is a GLSL type. Compare types with Equal: array types are not shared.
type Type struct {
	Kind   Kind
	Rows   int // components of a vector or of a matrix column; 1 for a scalar
	Cols   int // columns of a matrix; 1 for a scalar or vector
	Size   int // scalars in a value of this type
	Name   string
	Elem   *Type // of an array
	Len    int   // of an array
	Fields []Field
}

// Field is a member of a struct.
type Field struct {
	Name   string
	Type   *Type
	Offset int // in scalars
}

var vectors, matrices, typesByName = builtinTypes()

// The types that code names most often.
var (
	Void      = &Type{Kind: KindVoid, Name: "void"}
	Bool      = Vector(KindBool, 1)
	Int       = Vector(KindInt, 1)
	Uint      = Vector(KindUint, 1)
	Float     = Vector(KindFloat, 1)
	Vec4      = Vector(KindFloat, 4)
	Sampler2D = &Type{Kind: KindSampler, Name: "sampler2D", Size: TextureSize}
)

func builtinTypes() (vecs [KindFloat + 1][5]*Type, mats [5][5]*Type, byName map[string]*Type) {
	byName = map[string]*Type{}
	add := func(kind Kind, cols, rows int, name string) *Type {
		byName[name] = &Type{Kind: kind, Rows: rows, Cols: cols, Size: rows * cols, Name: name}
		return byName[name]
	}
	for kind, names := range map[Kind][2]string{
		KindBool: {"bool", "bvec"}, KindInt: {"int", "ivec"}, KindUint: {"uint", "uvec"}, KindFloat: {"float", "vec"},
	} {
		vecs[kind][1] = add(kind, 1, 1, names[0])
		for rows := 2; rows <= 4; rows++ {
			vecs[kind][rows] = add(kind, 1, rows, names[1]+strconv.Itoa(rows))
		}
	}
	for cols := 2; cols <= 4; cols++ {
		for rows := 2; rows <= 4; rows++ {
			mats[cols][rows] = add(KindFloat, cols, rows, fmt.Sprintf("mat%dx%d", cols, rows))
		}
		square := mats[cols][cols]
		square.Name = "mat" + strconv.Itoa(cols)
		byName[square.Name] = square
	}
	return vecs, mats, byName
}

// TypeNamed returns the built-in type of that name, or nil.
func TypeNamed(name string) *Type {
	switch name {
	case Void.Name:
		return Void
	case Sampler2D.Name:
		return Sampler2D
	}
	return typesByName[name]
}

// Vector returns the vector of n components, or the scalar if n is 1.
func Vector(kind Kind, n int) *Type { return vectors[kind][n] }

// Matrix returns the float matrix of that shape.
func Matrix(cols, rows int) *Type { return matrices[cols][rows] }

// ArrayOf returns the type elem[n].
func ArrayOf(elem *Type, n int) *Type {
	return &Type{Kind: KindArray, Elem: elem, Len: n, Size: elem.Size * n}
}

// StructOf returns a new struct type, and fills in the offsets of its fields.
func StructOf(name string, fields []Field) *Type {
	t := &Type{Kind: KindStruct, Name: name, Fields: fields}
	for i := range fields {
		fields[i].Offset = t.Size
		t.Size += fields[i].Type.Size
	}
	return t
}

// Equal reports whether t and u are the same type.
func (t *Type) Equal(u *Type) bool {
	return t == u || t != nil && u != nil && t.Kind == KindArray && t.Len == u.Len && t.Elem.Equal(u.Elem)
}

// IsBasic reports whether t is a scalar, a vector or a matrix.
func (t *Type) IsBasic() bool { return t.Rows > 0 }

// IsScalar reports whether t is bool, int, uint or float.
func (t *Type) IsScalar() bool { return t.Rows == 1 }

// IsVector reports whether t is a vector of two to four components.
func (t *Type) IsVector() bool { return t.Rows > 1 && t.Cols == 1 }

// IsMatrix reports whether t is a matrix.
func (t *Type) IsMatrix() bool { return t.Cols > 1 }

// IsInteger reports whether t is made of ints or uints.
func (t *Type) IsInteger() bool { return t.Kind == KindInt || t.Kind == KindUint }

// IsNumeric reports whether t is made of ints, uints or floats.
func (t *Type) IsNumeric() bool { return t.IsInteger() || t.Kind == KindFloat }

// Indexed returns the type that indexing t gives and the number of valid
// indices, or nil if t cannot be indexed.
func (t *Type) Indexed() (*Type, int) {
	switch {
	case t.Kind == KindArray:
		return t.Elem, t.Len
	case t.IsMatrix():
		return Vector(KindFloat, t.Rows), t.Cols
	case t.IsVector():
		return Vector(t.Kind, 1), t.Rows
	}
	return nil, 0
}

// LeafAt returns the member or element of t that holds scalar number offset and
// is neither an array nor a struct, with the GLSL suffix that selects it.
func (t *Type) LeafAt(offset int) (leaf *Type, suffix string) {
	for t.Kind == KindArray || t.Kind == KindStruct {
		if t.Kind == KindArray {
			suffix += "[" + strconv.Itoa(offset/t.Elem.Size) + "]"
			t, offset = t.Elem, offset%t.Elem.Size
			continue
		}
		field := t.fieldAt(offset)
		suffix += "." + field.Name
		t, offset = field.Type, offset-field.Offset
	}
	return t, suffix
}

// KindAt returns the kind of scalar number offset.
func (t *Type) KindAt(offset int) Kind {
	switch t.Kind {
	case KindArray:
		return t.Elem.KindAt(offset % t.Elem.Size)
	case KindStruct:
		field := t.fieldAt(offset)
		return field.Type.KindAt(offset - field.Offset)
	}
	return t.Kind
}

func (t *Type) fieldAt(offset int) Field {
	i := len(t.Fields) - 1
	for t.Fields[i].Offset > offset {
		i--
	}
	return t.Fields[i]
}

// String returns the type as GLSL spells it.
func (t *Type) String() string {
	if t == nil {
		return "no type"
	}
	base, sizes := t.split()
	return base.Name + sizes
}

// split separates float[2][3] into float and "[2][3]".
func (t *Type) split() (base *Type, sizes string) {
	for ; t.Kind == KindArray; t = t.Elem {
		sizes += "[" + strconv.Itoa(t.Len) + "]"
	}
	return t, sizes
}
