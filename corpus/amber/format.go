package amber

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Options says in what form a script holds its shader. The zero value is plain GLSL.
type Options struct {
	// MaxTrips is as for AsCompute.
	MaxTrips int
	// Passes are flags of spirv-opt, which Amber applies. It takes each only once.
	Passes []string
	// Assembly, if set, stands in for the GLSL. It is SPIR-V as spirv-dis prints it,
	// with the interface of the shader that AsCompute makes.
	Assembly string
	// TargetEnv, such as spv1.3 or vulkan1.1, is needed for SPIR-V past 1.0.
	TargetEnv string
}

var (
	passFlag  = regexp.MustCompile(`^--?[A-Za-z][\w.:=-]*$`)
	targetEnv = regexp.MustCompile(`^([a-z][a-z0-9.]*)?$`)
)

func (o *Options) check() error {
	for i, pass := range o.Passes {
		if !passFlag.MatchString(pass) {
			return fmt.Errorf("AmberScript cannot hold the pass %q", pass)
		}
		if slices.Contains(o.Passes[:i], pass) {
			return fmt.Errorf("AmberScript cannot repeat the pass %s", pass)
		}
	}
	if !targetEnv.MatchString(o.TargetEnv) {
		return errors.New("there is no target environment " + strconv.Quote(o.TargetEnv))
	}
	return nil
}

// Format returns t as AmberScript. It takes the tests that AsCompute does.
func Format(t *shader.Test, o Options) (string, error) {
	if err := o.check(); err != nil {
		return "", err
	}
	t, err := prepared(t, o.MaxTrips)
	if err != nil {
		return "", err
	}
	compute, err := converted(t)
	if err != nil {
		return "", err
	}
	w := &writer{test: compute, kind: t.Surface.Format.Kind(), uniforms: shader.NewUniformBlock(compute.Stages[0])}
	// Amber knows that the buffer holds floats, so it can have the tolerances.
	for _, probe := range t.Probes() {
		w.probes = append(w.probes, probe)
	}
	w.line("#!amber")
	for text := range strings.Lines(strings.ReplaceAll(t.Comment, "\r", "\n")) {
		w.line(strings.TrimSpace("# " + text))
	}
	w.shader(o)
	w.pipeline(o.Passes)
	w.commands()
	return w.String(), nil
}

type writer struct {
	strings.Builder
	test     *shader.Test
	kind     shader.Kind // of the results
	probes   []*shader.Probe
	uniforms *shader.UniformBlock
	copies   int
}

func (w *writer) line(words ...string) { w.WriteString(strings.Join(words, " ") + "\n") }

func (w *writer) shader(o Options) {
	head, source := "\nSHADER compute loops GLSL", w.test.Stages[0].String()
	if o.Assembly != "" {
		head, source = "\nSHADER compute loops SPIRV-ASM", o.Assembly
	}
	if o.TargetEnv != "" {
		head += " TARGET_ENV " + o.TargetEnv
	}
	// Amber ends a shader at these letters even inside a word. Only a name can hold them.
	respelled := "EnD"
	for strings.Contains(source, respelled) {
		respelled += "0"
	}
	w.line(head)
	w.line(strings.TrimRight(strings.ReplaceAll(source, "END", respelled), "\n"))
	w.line("END\n")
}

func (w *writer) pipeline(passes []string) {
	buffer := func(name string, kind shader.Kind, words int) {
		w.line("BUFFER", name, "DATA_TYPE", dataTypes[kind], "SIZE", strconv.Itoa(words), "FILL 0")
	}
	hasUniforms := len(w.uniforms.Words) > 0
	buffer("results", w.kind, w.test.Surface.Width*len(shader.Pixel{}))
	if hasUniforms {
		buffer("uniforms", shader.KindInt, len(w.uniforms.Words))
	}
	w.line("\nPIPELINE compute pipeline")
	w.line("  ATTACH loops")
	if len(passes) > 0 {
		w.line("  SHADER_OPTIMIZATION loops")
		for _, pass := range passes {
			w.line("   ", pass)
		}
		w.line("  END")
	}
	w.line("  BIND BUFFER results AS storage DESCRIPTOR_SET 0 BINDING", strconv.Itoa(ResultBinding))
	if hasUniforms {
		w.line("  BIND BUFFER uniforms AS uniform DESCRIPTOR_SET 0 BINDING", strconv.Itoa(UniformBinding))
	}
	w.line("END")
}

func (w *writer) commands() {
	var sets []*shader.Set // since the last run
	for _, c := range w.test.Commands {
		switch c := c.(type) {
		case *shader.Set:
			sets = append(sets, c)
		case *shader.Clear:
			w.line()
			w.overwrite("results", w.kind, slices.Repeat(c.Color[:], w.test.Surface.Width))
		case *shader.Dispatch:
			w.line()
			w.set(sets)
			fmt.Fprintf(w, "RUN pipeline %d %d %d\n", c.Groups[0], c.Groups[1], c.Groups[2])
			sets = nil
		case *shader.Probe:
			w.expect(w.probes[0])
			w.probes = w.probes[1:]
		}
	}
}

func (w *writer) set(sets []*shader.Set) {
	for _, set := range sets {
		w.uniforms.Apply(set)
		w.line("#", w.test.PathOf(set), "=", shader.Join(w.test.Uniform(set.Name).Type.KindAt(set.Offset), set.Values, " "))
	}
	if len(sets) > 0 {
		w.overwrite("uniforms", shader.KindInt, w.uniforms.Words)
	}
}

// overwrite copies from a new buffer, as AmberScript has no command that sets values.
func (w *writer) overwrite(buffer string, kind shader.Kind, words []scalar.Bits) {
	w.copies++
	name := buffer + strconv.Itoa(w.copies)
	w.line("BUFFER", name, "DATA_TYPE", dataTypes[kind], "DATA")
	for row := range slices.Chunk(words, 16) {
		w.line(" ", numbers(kind, row))
	}
	w.line("END")
	w.line("COPY", name, "TO", buffer)
}

func (w *writer) expect(p *shader.Probe) {
	for x := p.Area.Min.X; x < p.Area.Max.X; x++ {
		at := func(channel int) string { return "EXPECT results IDX " + strconv.Itoa(4*(x*len(p.Want)+channel)) }
		if w.kind == shader.KindInt && !slices.Contains(p.Tolerance[:], shader.Unchecked) {
			w.line(at(0), "EQ", numbers(w.kind, p.Want[:]))
			continue
		}
		// Amber applies the first tolerance of a line to all its values, and has one of its own if none is given.
		for c, tolerance := range p.Tolerance {
			switch want := numbers(w.kind, p.Want[c:c+1]); {
			case tolerance == shader.Unchecked:
			case w.kind == shader.KindInt:
				w.line(at(c), "EQ", want)
			default:
				w.line(at(c), "TOLERANCE", float(float64(tolerance), 64), "EQ", want)
			}
		}
	}
}

var dataTypes = map[shader.Kind]string{shader.KindInt: "int32", shader.KindFloat: "float"}

func numbers(kind shader.Kind, values []scalar.Bits) string {
	if kind == shader.KindInt {
		return shader.Join(kind, values, " ")
	}
	var texts []string
	for _, value := range values {
		texts = append(texts, float(float64(value.Float()), 32))
	}
	return strings.Join(texts, " ")
}

// float spells f for Amber, which takes a number with no point for an integer.
func float(f float64, bits int) string {
	text := strconv.FormatFloat(f, 'f', -1, bits)
	switch {
	case math.IsInf(f, 0):
		return float(math.Copysign(1, f), bits) + "e999"
	case math.IsNaN(f), strings.Contains(text, "."):
		return text
	}
	return text + ".0"
}
