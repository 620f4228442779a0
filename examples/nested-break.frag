#version 130
// A march through fog with the shape of Mesa bug 105670: a counted loop whose
// second break is two ifs deep, with work between the ifs. Shaders translated
// from Direct3D write "is not zero" as x != -x.
//
//     unrollfuzz repro examples/nested-break.frag --target builtin:mesa-105670
uniform sampler2D density;
uniform vec4 ray;
uniform float opaque;

void main()
{
	vec2 position = ray.xy;
	vec4 light = vec4(0.0);
	for (int i = 0; i < 6; i++) {
		position += ray.zw * 0.25;
		float fog = textureLod(density, position, 0.0).a;
		if (fog != -fog) {
			light += vec4(position, fog, 0.25);
			if (light.a >= opaque)
				break;
		}
	}
	gl_FragColor = light;
}
