package gl

import (
	"fmt"
	"image"

	"github.com/ebitengine/purego"

	"github.com/unrollfuzz/unrollfuzz/internal/native"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

type context struct {
	*api
	Driver
	makeCurrent func() bool
	find        native.Lookup
	setters     map[string]uniformSetter
	surface     shader.Surface // that the renderbuffer has
}

// uniformSetter is one of the glUniform*v functions.
type uniformSetter func(location int32, values pointer)

// newContext returns a context that is current, or nil.
func newContext(p platform, core bool) *context {
	c := &context{makeCurrent: p.newContext(core), find: p.function, setters: map[string]uniformSetter{}}
	if c.makeCurrent == nil || !c.makeCurrent() {
		return nil
	}
	c.api = native.Bind[api]("gl", p.function)
	c.Renderer, c.Version = c.GetString(glRenderer), c.GetString(glVersion)
	var major, minor int
	_, _ = fmt.Sscanf(c.GetString(glShadingLanguage), "%d.%d", &major, &minor)
	c.GLSL = shader.Version(100*major + minor)
	return c
}

// prepare sets up what every job uses: a framebuffer, and a buffer for the corners.
func (c *context) prepare() {
	var count int32
	has := map[string]bool{}
	c.GetIntegerv(glNumExtensions, &count)
	for i := range uint32(count) {
		has[c.GetStringi(glExtensions, i)] = true
	}
	c.Compute = c.GLSL >= 330 && has[shader.ComputeExtensions[0]] && has[shader.ComputeExtensions[1]]

	var framebuffer, renderbuffer, array, corners object
	c.GenFramebuffers(1, &framebuffer)
	c.BindFramebuffer(glFramebuffer, framebuffer)
	c.GenRenderbuffers(1, &renderbuffer)
	c.BindRenderbuffer(glRenderbuffer, renderbuffer)
	c.FramebufferRenderbuffer(glFramebuffer, glColorAttachment0, glRenderbuffer, renderbuffer)
	c.GenVertexArrays(1, &array)
	c.BindVertexArray(array)
	c.GenBuffers(1, &corners)
	c.BindBuffer(glArrayBuffer, corners)
	c.VertexAttribPointer(0, 4, glFloat, false, 0, 0)
	c.EnableVertexAttribArray(0)
}

// blank makes the renderbuffer a surface as a test finds it.
func (c *context) blank(s shader.Surface) {
	if s != c.surface {
		format := [...]enum{shader.Unorm8: glRGBA8, shader.Float32: glRGBA32F, shader.Int32: glRGBA32I}[s.Format]
		c.RenderbufferStorage(glRenderbuffer, format, int32(s.Width), int32(s.Height))
		c.Viewport(0, 0, int32(s.Width), int32(s.Height))
		c.surface = s
	}
	if s.Format != shader.Int32 {
		c.ClearBufferfv(glColor, 0, pointer(&shader.Pixel{}))
		return
	}
	for i, p := range s.Blank() {
		c.within(image.Rect(i%s.Width, i/s.Width, i%s.Width+1, i/s.Width+1), func() { c.ClearBufferiv(glColor, 0, pointer(&p)) })
	}
}

// within does something with drawing confined to an area.
func (c *context) within(area image.Rectangle, do func()) {
	c.Enable(glScissorTest)
	c.Scissor(int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy()))
	do()
	c.Disable(glScissorTest)
}

func (c *context) setter(u *Uniform) uniformSetter {
	name := fmt.Sprintf("glUniform%div", u.Rows)
	switch {
	case u.Cols > 1 && u.Cols != u.Rows:
		name = fmt.Sprintf("glUniformMatrix%dx%dfv", u.Cols, u.Rows)
	case u.Cols > 1:
		name = fmt.Sprintf("glUniformMatrix%dfv", u.Cols)
	case u.Kind == shader.KindFloat:
		name = fmt.Sprintf("glUniform%dfv", u.Rows)
	case u.Kind == shader.KindUint:
		name = fmt.Sprintf("glUniform%duiv", u.Rows)
	}
	if c.setters[name] != nil {
		return c.setters[name]
	}
	if u.Cols > 1 {
		var set func(location, count int32, transpose bool, values pointer)
		purego.RegisterFunc(&set, c.find(name))
		c.setters[name] = func(location int32, values pointer) { set(location, 1, false, values) }
	} else {
		var set func(location, count int32, values pointer)
		purego.RegisterFunc(&set, c.find(name))
		c.setters[name] = func(location int32, values pointer) { set(location, 1, values) }
	}
	return c.setters[name]
}
