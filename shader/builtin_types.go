package shader

import (
	"cmp"
	"slices"
)

// A typeRule gives the result type for some arguments, or nil if they do not fit.
type typeRule = func(args []*Expr) *Type

// generic is the rule of a function over a scalar or vector type T of one of the
// kinds (b, i, u, f). Each form has a letter for each parameter: T, V for a T
// that must be a vector, S for its scalar, B for as many bools, I for an int.
func generic(kinds string, forms ...string) typeRule {
	return func(args []*Expr) *Type {
		for _, form := range forms {
			if t := matchForm(form, args); t != nil && slices.Contains([]byte(kinds), " biuf"[t.Kind]) {
				return t
			}
		}
		return nil
	}
}

func matchForm(form string, args []*Expr) *Type {
	if len(form) != len(args) {
		return nil
	}
	t := args[0].Type
	if form[0] == 'S' {
		t = args[len(args)-1].Type
	}
	if t.Cols != 1 || form[0] == 'V' && t.IsScalar() {
		return nil
	}
	for i, arg := range args {
		want := t
		switch form[i] {
		case 'S':
			want = Vector(t.Kind, 1)
		case 'I':
			want = Int
		case 'B':
			want = Vector(KindBool, t.Rows)
		}
		if arg.Type != want {
			return nil
		}
	}
	return t
}

func either(a, b typeRule) typeRule {
	return func(args []*Expr) *Type { return cmp.Or(a(args), b(args)) }
}

func yielding(kind Kind, rule typeRule) typeRule {
	return func(args []*Expr) *Type {
		if t := rule(args); t != nil {
			return Vector(kind, t.Rows)
		}
		return nil
	}
}

func yieldingOne(rule typeRule) typeRule {
	return func(args []*Expr) *Type {
		if t := rule(args); t != nil {
			return Vector(t.Kind, 1)
		}
		return nil
	}
}

func exactly(result *Type, params ...*Type) typeRule {
	return func(args []*Expr) *Type {
		return typeIf(slices.EqualFunc(args, params, func(arg *Expr, t *Type) bool { return arg.Type == t }), result)
	}
}

// withBias allows a texture function its optional bias.
func withBias(rule typeRule) typeRule {
	return func(args []*Expr) *Type {
		if len(args) == 3 && args[2].Type == Float {
			args = args[:2]
		}
		return rule(args)
	}
}

func matrixCompMultType(args []*Expr) *Type {
	if len(args) != 2 {
		return nil
	}
	return typeIf(args[0].Type.IsMatrix() && args[0].Type == args[1].Type, args[0].Type)
}

func outerProductType(args []*Expr) *Type {
	if len(args) != 2 || generic("f", "V")(args[:1]) == nil || generic("f", "V")(args[1:]) == nil {
		return nil
	}
	return Matrix(args[1].Type.Rows, args[0].Type.Rows)
}

func transposeType(args []*Expr) *Type {
	if len(args) != 1 || !args[0].Type.IsMatrix() {
		return nil
	}
	return Matrix(args[0].Type.Rows, args[0].Type.Cols)
}

func squareType(args []*Expr) *Type {
	t := transposeType(args)
	return typeIf(t != nil && t == args[0].Type, t)
}
