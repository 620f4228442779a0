package piglit

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

const (
	defaultTolerance = 0.01
	mostUnits        = 32
)

// commandReader turns the lines of [test] into commands, resolving piglit's
// state (clear colour, tolerance, framebuffer) as it goes.
type commandReader struct {
	test       *shader.Test
	clearColor shader.Pixel
	tolerance  [4]float32
	surfaces   map[string]shader.Surface // by texture unit
	blockIndex int                       // into an array of blocks
	painted    bool
}

func newCommandReader(t *shader.Test) *commandReader {
	return &commandReader{
		test: t, surfaces: map[string]shader.Surface{},
		tolerance: [4]float32{defaultTolerance, defaultTolerance, defaultTolerance, defaultTolerance},
	}
}

// syntax is a command: its first words, then a letter for each argument, f for a
// float, i for an int and w for any word.
type syntax struct {
	words, args string
	read        func(r *commandReader, a arguments) error
}

type arguments struct {
	line
	words  []string
	values []scalar.Bits
}

func (a arguments) int(i int) int            { return int(a.values[i].Int()) }
func (a arguments) float(i int) float32      { return a.values[i].Float() }
func (a arguments) pixel(i int) shader.Pixel { return shader.Pixel(a.values[i:]) }

// syntaxes lists a command before any that is a prefix of it.
var syntaxes = []syntax{
	{"clear color", "ffff", func(r *commandReader, a arguments) error { r.clearColor = a.pixel(0); return nil }},
	{"clear", "", (*commandReader).clear},
	{"ubo array index", "i", func(r *commandReader, a arguments) error { r.blockIndex = a.int(0); return nil }},
	{"link success", "", func(*commandReader, arguments) error { return nil }},
	{"ortho", "ffff", (*commandReader).ortho},
	{"ortho", "", (*commandReader).ortho},
	{"draw rect ortho", "ffff", (*commandReader).drawOrtho},
	{"draw rect tex", "ffffffff", (*commandReader).drawRect},
	{"draw rect", "ffff", (*commandReader).drawRect},
	{"compute", "iii", (*commandReader).dispatch},
	{"ssbo", "ii", (*commandReader).useBuffer},
	{"probe ssbo int", "iiwi", (*commandReader).probeBuffer},
	{"probe ssbo uint", "iiwi", (*commandReader).probeBuffer},
	{"tolerance", "ffff", (*commandReader).setTolerance},
	{"probe all rgba", "ffff", probeOf(wholeArea, 4)},
	{"probe all rgb", "fff", probeOf(wholeArea, 3)},
	{"probe rgba", "ffffff", probeOf(pixelArea, 4)},
	{"probe rgb", "fffff", probeOf(pixelArea, 3)},
	{"probe rect rgba", "iiiiffff", probeOf(rectArea, 4)},
	{"relative probe rgba", "ffffff", probeOf(relativePixelArea, 4)},
	{"relative probe rgb", "fffff", probeOf(relativePixelArea, 3)},
	{"relative probe rect rgba int", "ffffiiii", probeOf(relativeRectArea, 4)},
	{"relative probe rect rgba", "ffffffff", probeOf(relativeRectArea, 4)},
	{"relative probe rect rgb", "fffffff", probeOf(relativeRectArea, 3)},
	{"texture rgbw", "iii", (*commandReader).rgbwTexture},
	{"texture checkerboard", "iiii" + strings.Repeat("f", 8), (*commandReader).checkerboardTexture},
	{"texture quads", "iiiiii" + strings.Repeat("f", 16), (*commandReader).quadsTexture},
	{"texture storage", "iwwiii", (*commandReader).floatSurface},
	{"texture integer", "iiiiiw", (*commandReader).intSurface},
	{"fb tex 2d", "i", (*commandReader).useSurface},
}

func (r *commandReader) command(l line, words []string) error {
	if words[0] == "uniform" {
		return r.uniform(l, words[1:])
	}
	for _, s := range syntaxes {
		name := strings.Fields(s.words)
		if len(words) < len(name) || !slices.Equal(words[:len(name)], name) || len(words) == 1 && s.words == "ortho" && s.args != "" {
			continue
		}
		a := arguments{line: l, words: words[len(name):]}
		if len(a.words) > 0 && isKeyword(a.words[0]) {
			break // a variant that we lack, such as "draw rect patch"
		}
		if len(a.words) < len(s.args) {
			return l.errorf("%s takes %d values", s.words, len(s.args))
		}
		if len(a.words) > len(s.args) && name[0] != "probe" && name[0] != "relative" {
			break
		}
		for i, letter := range s.args {
			value, err := ParseValue(map[rune]shader.Kind{'f': shader.KindFloat, 'i': shader.KindInt}[letter], a.words[i])
			if err != nil && letter != 'w' {
				return l.errorf("%s is not a number", a.words[i])
			}
			a.values = append(a.values, value)
		}
		return s.read(r, a)
	}
	return l.unsupported("the command " + strconv.Quote(strings.TrimSpace(l.text)))
}

func isKeyword(word string) bool {
	_, err := ParseValue(shader.KindFloat, word)
	return err != nil
}

// ParseValue reads a number as piglit does, where a hexadecimal float is a bit pattern.
func ParseValue(kind shader.Kind, word string) (scalar.Bits, error) {
	if kind == shader.KindFloat && !strings.HasPrefix(word, "0x") {
		value, err := strconv.ParseFloat(word, 64)
		if errors.Is(err, strconv.ErrRange) {
			err = nil
		}
		return scalar.FromFloat(float32(value)), err
	}
	value, err := strconv.ParseInt(word, 0, 64)
	if value < math.MinInt32 || value > math.MaxUint32 {
		return 0, strconv.ErrRange
	}
	if kind == shader.KindBool {
		return scalar.FromBool(value != 0), err
	}
	return scalar.Bits(value), err
}

func (r *commandReader) add(c shader.Command) error {
	r.test.Commands = append(r.test.Commands, c)
	return nil
}

func (r *commandReader) uniform(l line, words []string) error {
	if len(words) < 3 {
		return l.errorf("expected uniform TYPE NAME VALUES")
	}
	given := shader.TypeNamed(words[0])
	if given == nil || !given.IsBasic() {
		return l.unsupported("a uniform of type " + words[0])
	}
	set, leaf := r.test.Locate(r.withBlockIndex(words[1]))
	switch {
	case leaf == nil:
		return l.errorf("the shaders have no uniform %s", words[1])
	case given != commandType(leaf) && given.Size != leaf.Size && r.test.Uniform(set.Name).Block() != "":
		return l.unsupported("setting a block's bytes through another type")
	case given != commandType(leaf) && (leaf.Kind != shader.KindBool || given.Size != leaf.Size):
		return l.errorf("%s is %s, not %s", words[1], leaf, given)
	case len(words)-2 < given.Size:
		return l.unsupported(fmt.Sprintf("giving a %s fewer than %d values", given, given.Size))
	}
	for _, word := range words[2:][:given.Size] {
		value, err := ParseValue(given.Kind, word)
		if err != nil {
			return l.errorf("%s is not a value of type %s", word, shader.Vector(given.Kind, 1))
		}
		if leaf.Kind == shader.KindBool {
			value = shader.Evaluate(shader.Convert(shader.KindBool, shader.Literal(given.Kind, value)), nil)[0]
		}
		if leaf == shader.Sampler2D && value >= mostUnits {
			return l.unsupported("a texture unit past 31")
		}
		set.Values = append(set.Values, value)
	}
	return r.add(set)
}

// withBlockIndex puts into "block.member" the indices that "ubo array index" gave as one number.
func (r *commandReader) withBlockIndex(path string) string {
	block, member, ok := strings.Cut(path, ".")
	v := r.test.Uniform(block)
	if !ok || v == nil {
		return path
	}
	element := v.Type
	for element.Kind == shader.KindArray {
		element = element.Elem
	}
	for t, offset := v.Type, r.blockIndex*element.Size; t != element; t, offset = t.Elem, offset%t.Elem.Size {
		block += fmt.Sprintf("[%d]", offset/t.Elem.Size)
	}
	return block + "." + member
}

// commandType returns the type that a uniform command gives for a uniform of type t.
func commandType(t *shader.Type) *shader.Type {
	if t.Kind == shader.KindBool || t.Kind == shader.KindSampler {
		return shader.Vector(shader.KindInt, max(t.Rows, 1))
	}
	return t
}

func (r *commandReader) clear(a arguments) error {
	switch format := r.test.Surface.Format; {
	case format.IsInteger():
		return a.unsupported("clearing an integer surface")
	case format == shader.Float32 && !r.painted && r.clearColor == shader.Pixel{}:
		return nil // That is how the surface starts.
	}
	r.painted = true
	return r.add(&shader.Clear{Color: r.clearColor})
}

func (r *commandReader) drawRect(a arguments) error {
	r.painted = true
	d := &shader.Draw{X: a.float(0), Y: a.float(1), Width: a.float(2), Height: a.float(3)}
	for i := range a.values[4:] {
		d.Tex[i] = a.float(4 + i)
	}
	return r.add(d)
}

// drawOrtho draws a rectangle that is given in pixels.
func (r *commandReader) drawOrtho(a arguments) error {
	sides := [2]float32{float32(r.test.Surface.Width), float32(r.test.Surface.Height)}
	for i := range a.values {
		a.values[i] = scalar.FromFloat(float32(2*(a.float(i)/sides[i%2])) + float32(i/2-1))
	}
	return r.drawRect(a)
}

// ortho sets the legacy projection, by default to one whose units are pixels.
func (r *commandReader) ortho(a arguments) error {
	box := [4]float32{0, float32(r.test.Surface.Width), 0, float32(r.test.Surface.Height)}
	for i := range a.values {
		box[i] = a.float(i)
	}
	width, height := box[1]-box[0], box[3]-box[2]
	var matrix []scalar.Bits
	for _, value := range [16]float32{0: 2 / width, 5: 2 / height, 10: -1, 12: -(box[1] + box[0]) / width, 13: -(box[3] + box[2]) / height, 15: 1} {
		matrix = append(matrix, scalar.FromFloat(value))
	}
	for _, name := range []string{shader.ProjectionMatrix, shader.ModelViewProjectionMatrix} {
		if v := r.test.Uniform(name); v != nil && v.Type.Size == len(matrix) {
			r.test.Commands = append(r.test.Commands, &shader.Set{Name: name, Values: matrix})
		}
	}
	return nil
}

func (r *commandReader) setTolerance(a arguments) error {
	for c := range r.tolerance {
		r.tolerance[c] = a.float(c)
	}
	return nil
}

func (r *commandReader) dispatch(a arguments) error {
	const mostGroups = 1 << 16
	if r.painted = true; min(a.int(0), a.int(1), a.int(2)) < 0 || float64(a.int(0))*float64(a.int(1))*float64(a.int(2)) > mostGroups {
		return a.unsupported("a dispatch of more than 65536 groups")
	}
	return r.add(&shader.Dispatch{Groups: [3]int{a.int(0), a.int(1), a.int(2)}})
}
