package gl

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/internal/native"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

const pixelBytes = 16

// execution is the state of one job.
type execution struct {
	*context
	job      *Job
	program  object
	blocks   []object // the buffer of each uniform block
	buffers  []object
	textures []object
	pixels   []shader.Pixel // the surface as last read, or nil after a change
	reply    Reply
}

// run calls compiled between compiling and running.
func (c *context) run(job *Job, compiled func()) (Reply, error) {
	e := &execution{context: c, job: job, program: c.CreateProgram()}
	defer e.release()
	if log, ok := e.compile(); !ok {
		return Reply{Rejected: cmp.Or(log, "no message")}, nil
	}
	e.UseProgram(e.program)
	e.bindBlocks()
	e.startSurface()
	compiled()
	for _, step := range job.Steps {
		e.step(step)
	}
	e.Finish()
	if code := e.GetError(); code != 0 {
		return Reply{}, fmt.Errorf("OpenGL error %#x", code)
	}
	return e.reply, nil
}

func (e *execution) release() {
	e.UseProgram(0)
	e.DeleteProgram(e.program)
	for _, buffer := range e.buffers {
		e.DeleteBuffers(1, &buffer)
	}
	for _, texture := range e.textures {
		e.DeleteTextures(1, &texture)
	}
}

func (e *execution) compile() (log string, ok bool) {
	var status int32
	readLog := func(get func(object, int32, *int32, *byte), of object) string {
		text, length := make([]byte, 4096), int32(0)
		get(of, int32(len(text)), &length, &text[0])
		return string(text[:length])
	}
	for _, stage := range []struct {
		kind   enum
		source string
	}{
		{glFragmentShader, e.job.Sources[shader.Fragment]}, {glVertexShader, e.job.Sources[shader.Vertex]},
		{glComputeShader, e.job.Sources[shader.Compute]}, {glGeometryShader, e.job.Geometry},
	} {
		if stage.source == "" {
			continue
		}
		s, text := e.CreateShader(stage.kind), native.CString(stage.source)
		e.ShaderSource(s, 1, &text, nil)
		e.CompileShader(s)
		e.AttachShader(e.program, s)
		e.DeleteShader(s) // It lives as long as the program.
		if e.GetShaderiv(s, glCompileStatus, &status); status == 0 {
			return readLog(e.GetShaderInfoLog, s), false
		}
	}
	e.BindAttribLocation(e.program, 0, shader.PositionInput)
	e.LinkProgram(e.program)
	if e.GetProgramiv(e.program, glLinkStatus, &status); status == 0 {
		return readLog(e.GetProgramInfoLog, e.program), false
	}
	return "", true
}

// newBuffer binds a buffer of zeros.
func (e *execution) newBuffer(target enum, size int) (buffer object) {
	e.GenBuffers(1, &buffer)
	e.BindBuffer(target, buffer)
	e.BufferData(target, size, pointer(&make([]byte, size+1)[0]), glDynamicDraw)
	e.buffers = append(e.buffers, buffer)
	return buffer
}

func (e *execution) bindBlocks() {
	var count, size int32
	if e.job.Version >= 140 {
		e.GetProgramiv(e.program, glActiveUniformBlocks, &count)
	}
	for block := range uint32(count) {
		e.GetActiveUniformBlockiv(e.program, block, glUniformBlockDataSize, &size)
		e.blocks = append(e.blocks, e.newBuffer(glUniformBuffer, int(size)))
		e.UniformBlockBinding(e.program, block, block)
		e.BindBufferBase(glUniformBuffer, block, e.blocks[block])
	}
}

// startSurface also runs the program on nothing. Drivers finish compiling at the
// first draw, and a hang in that is the compiler's. A vertex shader cannot be
// run on nothing, so its target looks at where a hang is.
func (e *execution) startSurface() {
	surface := e.job.Surface
	if surface.Format == shader.Words {
		e.BindBufferBase(glShaderStorageBuffer, 0, e.newBuffer(glShaderStorageBuffer, surface.Width*pixelBytes))
		e.newBuffer(glDispatchIndirect, pixelBytes)
		e.DispatchComputeIndirect(0)
		return
	}
	if e.blank(surface); e.job.Passthrough {
		e.draw(&shader.Draw{X: -1, Y: -1})
	}
}

func (e *execution) step(s Step) {
	switch {
	case s.Set != nil:
		if !e.set(s.Set) {
			e.reply.Removed = append(e.reply.Removed, s.Set.Name)
		}
	case s.Texture != nil:
		e.texture(s.Texture)
	case s.Clear != nil:
		e.ClearBufferfv(glColor, 0, pointer(&s.Clear.Color))
		e.pixels = nil
	case s.Draw != nil:
		e.draw(s.Draw)
	case s.Dispatch != nil:
		groups := s.Dispatch.Groups
		e.DispatchCompute(uint32(groups[0]), uint32(groups[1]), uint32(groups[2]))
		e.MemoryBarrier(glAllBarrierBits)
		e.pixels = nil
	case s.Probe != nil:
		e.read()
		e.reply.Pixels = append(e.reply.Pixels, e.pixels[e.job.Surface.Read(e.pixels, s.Probe)])
	}
}

func (e *execution) draw(d *shader.Draw) {
	corners := [4][4]float32{{d.X, d.Y, 0, 1}, {d.X + d.Width, d.Y, 0, 1}, {d.X, d.Y + d.Height, 0, 1}, {d.X + d.Width, d.Y + d.Height, 0, 1}}
	e.BufferData(glArrayBuffer, len(corners)*pixelBytes, pointer(&corners), glDynamicDraw)
	e.DrawArrays(glTriangleStrip, 0, int32(len(corners)))
	e.pixels = nil
}

func (e *execution) read() {
	if e.pixels != nil {
		return
	}
	s := e.job.Surface
	e.pixels = make([]shader.Pixel, s.Width*s.Height)
	switch data := pointer(&e.pixels[0]); s.Format {
	case shader.Words:
		e.GetBufferSubData(glShaderStorageBuffer, 0, s.Width*pixelBytes, data)
	case shader.Int32:
		e.ReadPixels(0, 0, int32(s.Width), int32(s.Height), glRGBAInteger, glInt, data)
	default:
		e.ReadPixels(0, 0, int32(s.Width), int32(s.Height), glRGBA, glFloat, data)
	}
}

func (e *execution) texture(c *shader.SetTexture) {
	var texture object
	e.GenTextures(1, &texture)
	e.textures = append(e.textures, texture)
	e.ActiveTexture(glTexture0 + enum(c.Unit))
	e.BindTexture(glTexture2D, texture)
	wrap := int32(glClampToEdge)
	if c.Texture.Bordered {
		wrap = glClampToBorder
	}
	for name, value := range map[enum]int32{glTextureMinFilter: glNearest, glTextureMagFilter: glNearest, glTextureWrapS: wrap, glTextureWrapT: wrap} {
		e.TexParameteri(glTexture2D, name, value)
	}
	border := shader.BorderColor
	e.TexParameterfv(glTexture2D, glTextureBorderColor, &border[0])
	e.TexImage2D(glTexture2D, 0, glRGBA8, 2, 2, 0, glRGBA, glFloat, pointer(&c.Texture.Quadrants))
}

var lastIndex = regexp.MustCompile(`\[(\d+)\]$`)

// set reports false if the program lacks the uniform.
func (e *execution) set(u *Uniform) bool {
	if !u.InBlock {
		location := e.GetUniformLocation(e.program, u.Name)
		e.setter(u)(location, pointer(&u.Values[0]))
		return location >= 0
	}
	// GL knows an array in a block only by its first element.
	element, name := 0, native.CString(lastIndex.ReplaceAllString(u.Name, "[0]"))
	if match := lastIndex.FindStringSubmatch(u.Name); match != nil {
		element, _ = strconv.Atoi(match[1])
	}
	var index uint32
	if e.GetUniformIndices(e.program, 1, &name, &index); index == glInvalidIndex {
		return false
	}
	property := func(name enum) int {
		var value int32
		e.GetActiveUniformsiv(e.program, 1, &index, name, &value)
		return int(value)
	}
	e.BindBuffer(glUniformBuffer, e.blocks[property(glUniformBlockIndex)])
	offset := property(glUniformOffset) + element*property(glUniformArrayStride)
	for col := range u.Cols {
		e.BufferSubData(glUniformBuffer, offset+col*property(glUniformMatrixStride), 4*u.Rows, pointer(&u.Values[col*u.Rows]))
	}
	return true
}
