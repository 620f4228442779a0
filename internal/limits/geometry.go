package limits

import (
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// geometryCopy has no loop, as text cannot be given a guard.
var geometryCopy = &target.Geometry{
	Shader: `#version 150
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
flat in ivec4 value[];
out Data { flat ivec2 pair; flat int list[2]; } OUT;

void emit(int i)
{
	OUT.pair = value[i].xy;
	OUT.list[0] = value[i].z;
	OUT.list[1] = value[i].w;
	OUT = OUT; // Mesa takes this, and glslang refuses it.
	gl_Position = gl_in[i].gl_Position;
	EmitVertex();
}

void main()
{
	emit(0);
	emit(1);
	emit(2);
}
`,
	Fragment: `#version 150
in Data { flat ivec2 pair; flat int list[2]; } IN;
out ivec4 result;

void main()
{
	result = ivec4(IN.pair, IN.list[0], IN.list[1]);
}
`,
}

// aroundGeometry builds the test that feeds geometryCopy, and says what it must draw.
func aroundGeometry(target.Info, int) (*shader.Test, error) {
	const vertex = `#version 150
		uniform int n, one;
		in vec4 ` + shader.PositionInput + `;
		flat out ivec4 value;
		void main() { value = ivec4(one, n, n + one, n * n); gl_Position = ` + shader.PositionInput + `; }`
	const fragment = `#version 150
		flat in ivec4 value;
		out ivec4 result;
		void main() { result = value; }`
	return kernel{runs: []int{3}}.test(onePixel, shader.FullDraw,
		shader.Source{Stage: shader.Vertex, Text: vertex}, shader.Source{Stage: shader.Fragment, Text: fragment})
}
