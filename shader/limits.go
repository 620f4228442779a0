package shader

// Input past these limits is refused. All are far above real shaders.
const (
	// MaxSourceBytes bounds the size of a file.
	MaxSourceBytes = 16 << 20
	// MaxNesting bounds how deep statements and expressions nest, together.
	MaxNesting = 2000
	// MaxMacroTokens bounds the tokens that macros make in one shader.
	MaxMacroTokens = 1 << 20
	// MaxStorage bounds the scalars in all the variables and intermediate values of a shader.
	MaxStorage = 1 << 23
	// MaxValueSize bounds the scalars in one variable or expression.
	MaxValueSize = 1 << 18
)
