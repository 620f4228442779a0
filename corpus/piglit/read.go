// Package piglit reads and writes piglit's shader_test format.
package piglit

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// window is the surface that shader_runner draws on unless told otherwise.
var window = shader.Surface{Width: 250, Height: 250, Format: shader.Unorm8}

// maxSurfaceSide bounds the memory that a test can ask for.
const maxSurfaceSide = 2048

var sectionLine = regexp.MustCompile(`(?m)^\[(require|test|\w[\w ]* shader[\w ]*)\]`)

// Is reports whether text is a shader_test and not a bare shader.
func Is(text string) bool { return sectionLine.MatchString(text) }

// line is a line of the file, without its end.
type line struct {
	file   string
	number int
	text   string
}

func (l line) errorf(format string, args ...any) *shader.Error {
	indent := len(l.text) - len(strings.TrimLeft(l.text, " \t"))
	return &shader.Error{File: l.file, Pos: shader.Pos{Line: int32(l.number), Col: int32(indent + 1)}, Msg: fmt.Sprintf(format, args...)}
}

func (l line) unsupported(what string) error {
	err := l.errorf("%s is not supported", what)
	err.Unsupported = true
	return err
}

// words splits the line, taking brackets and commas for spaces and dropping any comment.
func (l line) words() []string {
	text, _, _ := strings.Cut(l.text, "#")
	text, _, _ = strings.Cut(text, "//")
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r(),;", r) })
}

type section struct {
	header line
	name   string
	lines  []line
}

// split returns the sections. The first holds what comes before any header.
func split(file, text string) []section {
	sections := []section{{}}
	for i, text := range strings.Split(text, "\n") {
		l := line{file, i + 1, text}
		if name, isHeader := strings.CutPrefix(text, "["); isHeader {
			name, _, _ = strings.Cut(name, "]")
			sections = append(sections, section{header: l, name: name})
		} else {
			last := &sections[len(sections)-1]
			last.lines = append(last.lines, l)
		}
	}
	return sections
}

var stageSections = map[string]shader.Stage{
	"vertex shader": shader.Vertex, "fragment shader": shader.Fragment, "compute shader": shader.Compute,
}

type reader struct {
	test        *shader.Test
	version, es shader.Version
	passthrough bool
}

var linkError = regexp.MustCompile(`(?m)^[ \t]*link error`)

func readingOrder(s section) int {
	if s.name == "require" {
		return 0
	} else if _, isShader := stageSections[s.name]; !isShader {
		return 1
	}
	return 2
}

// Read parses a shader_test. Its error is a *shader.Error.
func Read(file, text string) (*shader.Test, error) {
	r := reader{test: &shader.Test{Surface: window}}
	sections := split(file, text)
	r.test.Comment = comment(sections[0].lines)
	var commands []line
	if i := linkError.FindStringIndex(text); i != nil { // Its shaders are meant to be wrong.
		return nil, line{file: file, number: 1 + strings.Count(text[:i[0]], "\n")}.unsupported("the command \"link error\"")
	}
	// A requirement that we lack explains more than the errors that follow from it.
	slices.SortStableFunc(sections[1:], func(a, b section) int { return cmp.Compare(readingOrder(a), readingOrder(b)) })
	for _, s := range sections[1:] {
		var err error
		switch stage, isShader := stageSections[s.name]; {
		case isShader && slices.ContainsFunc(sections, func(other section) bool { return other.name == s.name && other.header.number > s.header.number }):
			err = s.header.unsupported("more than one [" + s.name + "]")
		case isShader:
			err = r.shader(stage, s)
		case s.name == "require":
			err = eachLine(s.lines, r.requirement)
		case s.name == "test":
			commands = append(commands, s.lines...)
		case s.name == "vertex shader passthrough":
			r.passthrough = true
		default:
			err = s.header.unsupported("the section [" + s.name + "]")
		}
		if err != nil {
			return nil, err
		}
	}
	if len(r.test.Stages) == 0 {
		return nil, &shader.Error{File: file, Msg: "the test has no shader section", Unsupported: true}
	}
	if err := r.addFixedFunction(file, commands); err != nil {
		return nil, err
	}
	if err := r.test.Check(); err != nil {
		return nil, err
	}
	slices.SortFunc(r.test.Stages, func(a, b *shader.Shader) int { return int(b.Stage) - int(a.Stage) })
	viewport := r.test.Surface.Bounds()
	if err := eachLine(commands, newCommandReader(r.test).command); err != nil {
		return nil, err
	}
	if bounds := r.test.Surface.Bounds(); r.test.Surface.Format != shader.Words && bounds != viewport && (needsViewport(r.test) || !bounds.In(viewport)) {
		return nil, &shader.Error{File: file, Msg: "drawing on a texture of another size than the window is not supported", Unsupported: true}
	}
	return r.test, nil
}

func eachLine(lines []line, read func(l line, words []string) error) error {
	for _, l := range lines {
		if words := l.words(); len(words) > 0 {
			if err := read(l, words); err != nil {
				return err
			}
		}
	}
	return nil
}

func comment(lines []line) string {
	var texts []string
	for _, l := range lines {
		texts = append(texts, strings.TrimPrefix(strings.TrimPrefix(l.text, "#"), " "))
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

func (r *reader) shader(stage shader.Stage, s section) error {
	var text strings.Builder
	for _, l := range s.lines {
		text.WriteString(l.text + "\n")
	}
	parsed, err := shader.Parse(shader.Source{File: s.header.file, Text: text.String(), Stage: stage, Line: s.header.number, Version: r.version, ES: r.es})
	r.test.Stages = append(r.test.Stages, parsed)
	return err
}

// addFixedFunction supplies the stage that a test leaves to fixed-function GL.
func (r *reader) addFixedFunction(file string, commands []line) error {
	vertex, fragment := r.test.Stage(shader.Vertex), r.test.Stage(shader.Fragment)
	uses := func(word string) bool {
		return slices.ContainsFunc(commands, func(l line) bool { return strings.HasPrefix(strings.TrimSpace(l.text), word) })
	}
	var src shader.Source
	switch {
	case vertex != nil && fragment == nil && uses("texture"):
		return &shader.Error{File: file, Msg: "fixed-function texturing is not supported", Unsupported: true}
	case vertex != nil && fragment == nil:
		src = shader.Source{Stage: shader.Fragment, Text: "void main() { gl_FragColor = gl_Color; }"}
	case vertex == nil && fragment != nil && !r.passthrough && (uses("ortho") || fragment.Global("gl_Color") != nil || fragment.Global("gl_TexCoord") != nil):
		src = shader.Source{Stage: shader.Vertex, Text: "void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; gl_TexCoord[0] = gl_MultiTexCoord0; }"}
	default:
		return nil
	}
	src.File = file
	s, err := shader.Parse(src)
	r.test.Stages = append(r.test.Stages, s)
	return err
}

// glExtensions are those that a test may require, beside the ones of GLSL.
var glExtensions = strings.Fields(`GL_ARB_texture_storage GL_ARB_texture_float GL_ARB_framebuffer_object GL_EXT_texture_integer
	GL_ARB_ES2_compatibility GL_ARB_ES3_compatibility`)

func (r *reader) requirement(l line, words []string) error {
	switch n := len(words); {
	case n >= 3 && words[0] == "GLSL" && words[n-2] == ">=":
		number, err := strconv.ParseFloat(words[n-1], 64)
		version := shader.Version(math.Round(100 * number))
		if err != nil || !version.Exists(words[1] == "ES") {
			return l.unsupported("GLSL version " + words[n-1])
		}
		if words[1] == "ES" {
			r.es = version
		} else {
			r.version = version
		}
	case n == 3 && words[0] == "SIZE":
		return resize(&r.test.Surface, l, words[1:])
	case words[0] == "GL", words[0] == "rlimit", strings.HasPrefix(words[0], "GL_MAX_") && slices.Contains(words, ">="),
		slices.Contains(glExtensions, words[0]), slices.Contains(shader.Extensions, words[0]):
	default:
		return l.unsupported("the requirement " + strings.Join(words, " "))
	}
	return nil
}

func resize(s *shader.Surface, l line, words []string) error {
	for i, side := range []*int{&s.Width, &s.Height} {
		if *side, _ = strconv.Atoi(words[i]); *side < 1 || *side > maxSurfaceSide {
			return l.errorf("a surface is 1 to %d pixels each way, not %s", maxSurfaceSide, words[i])
		}
	}
	return nil
}
