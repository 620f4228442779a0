package reduce

import (
	"slices"
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// plainNames renames everything that GLSL does not name: i, j, k for counters,
// a, b, c for other variables, and for uniforms a letter that suggests the type.
func plainNames(t *shader.Test) *shader.Test {
	n := namer{taken: map[string]bool{}, linked: map[string]string{}}
	for _, s := range t.Stages {
		counters := map[int]bool{}
		for _, l := range s.Loops() {
			if counter := CounterOf(l); counter != nil && counter.Root() != nil {
				counters[counter.Root().ID] = true
			}
		}
		color := s.Color()
		s = s.Redeclare(func(v *shader.Var) bool {
			switch {
			case v.IsBuiltin(), v.Name == shader.PositionInput:
				return false
			case v.Storage == shader.Buffer, color != nil && v.ID == color.ID:
				v.Name = n.next("result")
			case v.IsInput() || v.Storage == shader.Out:
				v.Name = n.link(v)
			case counters[v.ID]:
				v.Name = n.next("i", "j", "k")
			default:
				v.Name = n.next("a", "b", "c", "d", "e")
			}
			return true
		})
		for _, f := range s.Funcs {
			if f.Name != "main" {
				f.Name = n.next("f", "g", "h") // Redeclare made this signature, so it is ours to change.
			}
		}
		t = t.WithStage(s)
	}
	commands := slices.Clone(t.Commands)
	for i, c := range commands {
		if set, ok := c.(*shader.Set); ok {
			commands[i] = &shader.Set{Name: n.linked[set.Name], Offset: set.Offset, Values: set.Values}
		}
	}
	return t.WithCommands(commands)
}

type namer struct {
	taken  map[string]bool
	linked map[string]string // the new names of what stages and commands find by name
}

// next returns the first of names that is free, numbering them when all are taken.
func (n *namer) next(names ...string) string {
	for i := 0; ; i++ {
		name := names[i%len(names)]
		if i >= len(names) {
			name += strconv.Itoa(i/len(names) + 1)
		}
		if !n.taken[name] {
			n.taken[name] = true
			return name
		}
	}
}

var inputNames = map[shader.Kind][]string{
	shader.KindBool: {"p", "q", "r"}, shader.KindInt: {"n", "m"}, shader.KindUint: {"u", "v"},
	shader.KindFloat: {"x", "y", "z"}, shader.KindSampler: {"tex"},
}

func (n *namer) link(v *shader.Var) string {
	if n.linked[v.Name] == "" {
		n.linked[v.Name] = n.next(inputNames[v.Type.KindAt(0)]...)
	}
	return n.linked[v.Name]
}
