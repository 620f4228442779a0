package shader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Place is where an application finds a part of a shader's interface.
type Place struct {
	Storage Storage // Uniform, In, Out or Buffer
	BuiltIn int     // one more than SPIR-V's number for it, or zero
	// Location is NoLocation in a block, and where only the name tells.
	Location, Component int
	InBlock             bool
	Set, Binding        int // of a block or a sampler
	Offset              int // in a block, in bytes
	// ColumnStride and RowStride are the bytes between the scalars of a matrix in a block.
	ColumnStride, RowStride int
}

func (p Place) String() string {
	var parts []string
	add := func(shown bool, what string, n int) {
		if shown {
			parts = append(parts, fmt.Sprint(what, " ", n))
		}
	}
	add(p.BuiltIn != 0, "built-in", p.BuiltIn-1)
	add(p.Location != NoLocation && p.BuiltIn == 0, "location", p.Location)
	add(p.Component != 0, "component", p.Component)
	add(p.Set != 0, "set", p.Set)
	add(p.InBlock || p.Binding != 0, "binding", p.Binding)
	add(p.InBlock, "offset", p.Offset)
	add(p.ColumnStride != 0, "column stride", p.ColumnStride)
	add(p.ColumnStride != 0, "row stride", p.RowStride)
	return cmp.Or(strings.Join(parts, ", "), "no location")
}

func (p Place) isGiven() bool { return p.InBlock || p.Location != NoLocation }

// Slot is a scalar, vector, matrix or sampler in a shader's interface.
type Slot struct {
	Place
	Name string // such as "lights[2].color"; empty if it has been stripped
	Type *Type
	Used bool
}

func (s Slot) String() string {
	noun := [...]string{Uniform: "uniform", In: "input", Out: "output", Buffer: "buffer member"}[s.Storage]
	if s.Name == "" {
		return "the " + noun + " at " + s.Place.String()
	}
	return "the " + noun + " " + s.Name
}

// Locations returns how many locations a variable of type t takes up.
func Locations(storage Storage, t *Type) int {
	switch {
	case t.Kind == KindArray:
		return t.Len * Locations(storage, t.Elem)
	case t.Kind == KindStruct:
		n := 0
		for _, f := range t.Fields {
			n += Locations(storage, f.Type)
		}
		return n
	case storage == Uniform:
		return 1
	}
	return t.Cols
}

// InterfaceChange says how after differs from before in what an application
// relies on, or returns "". What after no longer uses may change freely.
func InterfaceChange(before, after *Shader) string { return SlotChange(before.slots(), after.slots()) }

// SlotChange describes the first slot in use in after that is not as it was, or
// returns "". Slots are paired by name, and failing that by place.
func SlotChange(before, after []Slot) string {
	type name struct {
		storage Storage
		text    string
	}
	named, placed := map[name]Slot{}, map[Place][]Slot{}
	for _, s := range before {
		if s.Name != "" {
			named[name{s.Storage, s.Name}] = s
		}
		if s.isGiven() {
			placed[s.Place] = append(placed[s.Place], s)
		}
	}
	for _, s := range after {
		old, found := named[name{s.Storage, s.Name}]
		there := placed[s.Place]
		switch {
		case !s.Used:
		case found && old.Type != s.Type:
			return fmt.Sprintf("%v changed from %v to %v", s, old.Type, s.Type)
		case found && old.Place != s.Place && (old.isGiven() || s.InBlock):
			return fmt.Sprintf("%v moved from %v to %v", s, old.Place, s.Place)
		case found, slices.ContainsFunc(there, func(old Slot) bool { return old.Used && old.Type == s.Type }):
		case len(there) == 0:
			return fmt.Sprintf("%v is new", s)
		case there[0].Type != s.Type:
			return fmt.Sprintf("%v changed from %v to %v", there[0], there[0].Type, s.Type)
		default:
			return fmt.Sprintf("%v took the place of %v, which was not in use", s, there[0])
		}
	}
	return ""
}

func (s *Shader) slots() []Slot {
	var slots []Slot
	used, layouts := s.usedScalars(), map[string]*bufferLayout{}
	for _, d := range s.Globals {
		v := d.Var
		if v.Storage == Global || v.IsBuiltin() {
			continue
		}
		place := Place{Storage: v.Storage, Location: NoLocation}
		var words []int
		if block := v.Block(); block != "" {
			layouts[block] = cmp.Or(layouts[block], &bufferLayout{std430: v.Layout.Std430})
			place.InBlock, place.Binding, words = true, v.Layout.Binding, layouts[block].place(v.Type, nil)
		} else if v.Layout != nil {
			place.Location, place.Component = v.Layout.Location, v.Layout.Component
		}
		for at := 0; at < v.Type.Size; {
			leaf, suffix := v.Type.LeafAt(at)
			slot := Slot{place, v.Name + suffix, leaf, used[v] != nil && used[v][at]}
			if place.InBlock {
				if slot.Offset = 4 * words[at]; leaf.IsMatrix() {
					slot.ColumnStride, slot.RowStride = 4*(words[at+leaf.Rows]-words[at]), 4
				}
			} else if place.Location != NoLocation {
				place.Location += Locations(v.Storage, leaf)
			}
			slots, at = append(slots, slot), at+leaf.Size
		}
	}
	return slots
}

// usedScalars marks the scalars of each global that an expression may reach.
func (s *Shader) usedScalars() map[*Var][]bool {
	used, inner := map[*Var][]bool{}, map[*Expr]int{}
	s.WalkExprs(func(e *Expr) {
		if e.Op.IsAccess() {
			inner[e.Args[0]]++
		}
		if inner[e] > 0 { // The access around it has said which part.
			inner[e]--
			return
		}
		if v := e.Root(); v != nil && v.IsGlobal() {
			if used[v] == nil {
				used[v] = make([]bool, v.Type.Size)
			}
			first, size, _ := reach(e)
			for i := range size {
				used[v][first+i] = true
			}
		}
	})
	return used
}

// reach returns the whole slots of a variable that an access stays within, in
// scalars, and whether it is all of them.
func reach(e *Expr) (first, size int, exact bool) {
	if e.Op == OpVar {
		return 0, e.Type.Size, true
	}
	first, size, exact = reach(e.Args[0])
	switch whole := e.Args[0].Type; {
	case exact && e.Op == OpField:
		return first + whole.Fields[e.Bits].Offset, e.Type.Size, true
	case exact && whole.Kind == KindArray && e.Args[1].Op == OpLiteral && int(e.Args[1].Bits) < whole.Len:
		return first + int(e.Args[1].Bits)*e.Type.Size, e.Type.Size, true
	}
	return first, size, false
}
