package gl

import (
	"unsafe"
)

// The constants are from Khronos's gl.xml.
const (
	glTriangleStrip        = 0x0005
	glScissorTest          = 0x0C11
	glTexture2D            = 0x0DE1
	glTextureBorderColor   = 0x1004
	glInt                  = 0x1404
	glFloat                = 0x1406
	glColor                = 0x1800
	glRGBA                 = 0x1908
	glRenderer             = 0x1F01
	glVersion              = 0x1F02
	glExtensions           = 0x1F03
	glNearest              = 0x2600
	glTextureMagFilter     = 0x2800
	glTextureMinFilter     = 0x2801
	glTextureWrapS         = 0x2802
	glTextureWrapT         = 0x2803
	glRGBA8                = 0x8058
	glClampToBorder        = 0x812D
	glClampToEdge          = 0x812F
	glNumExtensions        = 0x821D
	glTexture0             = 0x84C0
	glRGBA32F              = 0x8814
	glArrayBuffer          = 0x8892
	glDynamicDraw          = 0x88E8
	glUniformBuffer        = 0x8A11
	glActiveUniformBlocks  = 0x8A36
	glUniformBlockIndex    = 0x8A3A
	glUniformOffset        = 0x8A3B
	glUniformArrayStride   = 0x8A3C
	glUniformMatrixStride  = 0x8A3D
	glUniformBlockDataSize = 0x8A40
	glFragmentShader       = 0x8B30
	glVertexShader         = 0x8B31
	glCompileStatus        = 0x8B81
	glLinkStatus           = 0x8B82
	glShadingLanguage      = 0x8B8C
	glColorAttachment0     = 0x8CE0
	glFramebuffer          = 0x8D40
	glRenderbuffer         = 0x8D41
	glRGBA32I              = 0x8D82
	glRGBAInteger          = 0x8D99
	glGeometryShader       = 0x8DD9
	glShaderStorageBuffer  = 0x90D2
	glDispatchIndirect     = 0x90EE
	glComputeShader        = 0x91B9
	glAllBarrierBits       = 0xFFFFFFFF
	glInvalidIndex         = 0xFFFFFFFF
)

type (
	enum    = uint32
	object  = uint32
	pointer = unsafe.Pointer
)

// api holds the GL functions, each under its name less the gl.
type api struct {
	ActiveTexture           func(unit enum)
	AttachShader            func(program, shader object)
	BindAttribLocation      func(program object, index uint32, name string)
	BindBuffer              func(target enum, buffer object)
	BindBufferBase          func(target enum, index uint32, buffer object)
	BindFramebuffer         func(target enum, framebuffer object)
	BindRenderbuffer        func(target enum, renderbuffer object)
	BindTexture             func(target enum, texture object)
	BindVertexArray         func(array object)
	BufferData              func(target enum, size int, data pointer, usage enum)
	BufferSubData           func(target enum, offset, size int, data pointer)
	ClearBufferfv           func(buffer enum, index int32, value pointer)
	ClearBufferiv           func(buffer enum, index int32, value pointer)
	CompileShader           func(shader object)
	CreateProgram           func() object
	CreateShader            func(stage enum) object
	DeleteBuffers           func(n int32, buffers *object)
	DeleteProgram           func(program object)
	DeleteShader            func(shader object)
	DeleteTextures          func(n int32, textures *object)
	Disable                 func(capability enum)
	DispatchCompute         func(x, y, z uint32)
	DispatchComputeIndirect func(offset int)
	DrawArrays              func(mode enum, first, count int32)
	Enable                  func(capability enum)
	EnableVertexAttribArray func(index uint32)
	Finish                  func()
	FramebufferRenderbuffer func(target, attachment, kind enum, renderbuffer object)
	GenBuffers              func(n int32, buffers *object)
	GenFramebuffers         func(n int32, framebuffers *object)
	GenRenderbuffers        func(n int32, renderbuffers *object)
	GenTextures             func(n int32, textures *object)
	GenVertexArrays         func(n int32, arrays *object)
	GetActiveUniformBlockiv func(program object, block uint32, name enum, value *int32)
	GetActiveUniformsiv     func(program object, n int32, indices *uint32, name enum, values *int32)
	GetBufferSubData        func(target enum, offset, size int, data pointer)
	GetError                func() enum
	GetIntegerv             func(name enum, value *int32)
	GetProgramInfoLog       func(program object, size int32, length *int32, log *byte)
	GetProgramiv            func(program object, name enum, value *int32)
	GetShaderInfoLog        func(shader object, size int32, length *int32, log *byte)
	GetShaderiv             func(shader object, name enum, value *int32)
	GetString               func(name enum) string
	GetStringi              func(name enum, index uint32) string
	GetUniformIndices       func(program object, n int32, names **byte, indices *uint32)
	GetUniformLocation      func(program object, name string) int32
	LinkProgram             func(program object)
	MemoryBarrier           func(barriers uint32)
	ReadPixels              func(x, y, width, height int32, format, kind enum, data pointer)
	RenderbufferStorage     func(target, format enum, width, height int32)
	Scissor                 func(x, y, width, height int32)
	ShaderSource            func(shader object, n int32, texts **byte, lengths *int32)
	TexImage2D              func(target enum, level, internal, width, height, border int32, format, kind enum, data pointer)
	TexParameterfv          func(target, name enum, value *float32)
	TexParameteri           func(target, name enum, value int32)
	UniformBlockBinding     func(program object, block, binding uint32)
	UseProgram              func(program object)
	VertexAttribPointer     func(index uint32, size int32, kind enum, normalized bool, stride int32, offset uintptr)
	Viewport                func(x, y, width, height int32)
}
