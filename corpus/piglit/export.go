package piglit

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// inputBlock is the uniform block of an export.
const inputBlock = "Inputs"

// mostToProve bounds the commands for which it is worth proving each uniform live.
const mostToProve = 64

// Portable returns t as a test that every correct compiler passes in
// shader_runner: it has the lowest GLSL version that serves, its probes allow
// just what GLSL does, and it sets no uniform that a compiler may remove. If
// GLSL does not promise the results, the error is an *interp.Stop.
func Portable(t *shader.Test, maxTrips int) (*shader.Test, error) {
	o := interp.Options{MaxTrips: maxTrips, Portable: true}
	t, err := atLowestVersion(t, o)
	if err != nil {
		return nil, err
	}
	needsBlock := len(t.Commands) > mostToProve
	commands := make([]shader.Command, 0, len(t.Commands))
	state := newUniformState(t)
	for i, c := range t.Commands {
		set, ok := c.(*shader.Set)
		switch {
		case !ok || t.Uniform(set.Name).Block() != "":
		case !state.change(set):
			continue
		case needsBlock && t.Uniform(set.Name).Type != shader.Sampler2D, state.isLive(i, o):
		case t.Uniform(set.Name).Type == shader.Sampler2D:
			continue // No block can hold it, and its unit makes no difference.
		default:
			needsBlock = true
		}
		commands = append(commands, c)
	}
	if t = t.WithCommands(commands); needsBlock || len(blockMembers(t)) > 0 {
		t = InBlock(t)
	}
	return atLowestVersion(t, o)
}

// atLowestVersion also fills in the probes. Before 1.30 an int need not have 32 bits.
func atLowestVersion(t *shader.Test, o interp.Options) (*shader.Test, error) {
	lowest := t.LowestVersion()
	out, err := interp.Expect(t.AtVersion(lowest), o)
	if err != nil && lowest < 130 {
		return interp.Expect(t.AtVersion(130), o)
	}
	return out, err
}

func blockMembers(t *shader.Test) []string {
	var names []string
	for _, s := range t.Stages {
		for _, d := range s.Globals {
			if d.Var.Block() != "" && d.Var.Storage == shader.Uniform {
				names = append(names, d.Var.Name)
			}
		}
	}
	return names
}

// InBlock moves the uniforms that t sets into a std140 block, whose members can
// be set even if the compiler finds no use for them. It moves them all, because
// once there is a block, shader_runner drops the index of an array outside it.
// As a block's buffer starts undefined, every member is set before the first draw.
func InBlock(t *shader.Test) *shader.Test {
	names := blockMembers(t)
	for _, c := range t.Commands {
		if set, ok := c.(*shader.Set); ok && t.Uniform(set.Name).Type != shader.Sampler2D {
			names = append(names, set.Name)
		}
	}
	if len(names) == 0 {
		return t
	}
	var first []shader.Command
	state := newUniformState(t)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		for _, set := range state.settings(name) {
			if !setsBeforeDrawing(t.Commands, set) {
				first = append(first, set)
			}
		}
	}
	block := inputBlock
	for _, s := range t.Stages {
		block = s.FreeName(block)
	}
	for _, s := range t.Stages {
		s = s.Redeclare(func(v *shader.Var) bool {
			v.Layout = &shader.Layout{Block: block, Location: shader.NoLocation}
			return v.Storage == shader.Uniform && slices.Contains(names, v.Name)
		})
		for i, d := range s.Globals {
			if d.Var.Block() != "" {
				s.Globals[i] = &shader.Decl{Pos: d.Pos, Var: d.Var}
			}
		}
		t = t.WithStage(s)
	}
	return t.AtVersion(max(t.Stages[0].Version, 140)).WithCommands(append(first, t.Commands...))
}

func setsBeforeDrawing(commands []shader.Command, part *shader.Set) bool {
	for _, c := range commands {
		switch c := c.(type) {
		case *shader.Draw, *shader.Dispatch:
			return false
		case *shader.Set:
			if c.Name == part.Name && c.Offset == part.Offset {
				return true
			}
		}
	}
	return false
}

// uniformState follows the values of a test's uniforms.
type uniformState struct {
	test   *shader.Test
	values map[string][]scalar.Bits
	live   map[uniformPart]bool
}

type uniformPart struct {
	name   string
	offset int
}

func newUniformState(t *shader.Test) *uniformState {
	state := &uniformState{test: t, values: map[string][]scalar.Bits{}, live: map[uniformPart]bool{}}
	for _, s := range t.Stages {
		for v, value := range s.InitialValues() {
			if v.Storage == shader.Uniform && (state.values[v.Name] == nil || slices.Max(value) != 0) {
				state.values[v.Name] = value
			}
		}
	}
	return state
}

// settings returns the commands that set all of a uniform to its present value.
func (u *uniformState) settings(name string) []*shader.Set {
	var sets []*shader.Set
	for t, offset := u.test.Uniform(name).Type, 0; offset < t.Size; {
		leaf, _ := t.LeafAt(offset)
		sets = append(sets, &shader.Set{Name: name, Offset: offset, Values: slices.Clone(u.values[name][offset:][:leaf.Size])})
		offset += leaf.Size
	}
	return sets
}

// change applies a command, and reports whether it changed anything.
func (u *uniformState) change(set *shader.Set) bool {
	part := u.values[set.Name][set.Offset:][:len(set.Values)]
	changed := !slices.Equal(part, set.Values)
	copy(part, set.Values)
	return changed
}

// isLive looks for proof that no correct compiler can remove what a command
// sets: another value there that gives other pixels.
func (u *uniformState) isLive(command int, o interp.Options) bool {
	set := u.test.Commands[command].(*shader.Set)
	part := uniformPart{set.Name, set.Offset}
	kind := u.test.Uniform(set.Name).Type.KindAt(set.Offset)
	for _, n := range []int{0, 1, -1, 3, 100} {
		if u.live[part] {
			break
		}
		commands := slices.Clone(u.test.Commands)
		commands[command] = &shader.Set{Name: set.Name, Offset: set.Offset, Values: slices.Repeat([]scalar.Bits{shader.Number(kind, n)}, len(set.Values))}
		result, err := interp.Run(u.test.WithCommands(commands), o)
		u.live[part] = err == nil && surelyDiffers(u.test, result.Readings)
	}
	return u.live[part]
}

// surelyDiffers reports whether some reading is too far from its probe for both
// to be within their tolerances of one value.
func surelyDiffers(t *shader.Test, readings []interp.Reading) bool {
	for i, probe := range t.Probes() {
		wider := *probe
		for c := range wider.Tolerance {
			wider.Tolerance[c] += readings[i].Tolerance[c]
		}
		if !wider.Accepts(t.Surface.Format, readings[i].Pixel) {
			return true
		}
	}
	return false
}
