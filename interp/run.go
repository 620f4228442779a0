package interp

import (
	"image"
	"math"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Result is what running a Test gave.
type Result struct {
	// Readings has one entry for each probe that was reached: the first pixel of
	// its area that fails it, or else the first pixel.
	Readings []Reading
	// Trips is the most loop trips and calls in one draw, over all its invocations.
	Trips int
}

// Run executes the commands of t, whose shaders must pass shader.Check. If a
// draw gives no values, the error is a *Stop and the result covers what came before.
func Run(t *shader.Test, o Options) (Result, error) {
	r, err := newRunner(t, o)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	err = r.commands()
	return r.result, err
}

// Expect returns t with each probe expecting what the shaders compute there.
// Each probe must cover pixels that are all alike.
func Expect(t *shader.Test, o Options) (*shader.Test, error) {
	result, err := Run(t, o)
	if err != nil {
		return nil, err
	}
	commands, readings := slices.Clone(t.Commands), result.Readings
	for i, command := range commands {
		if probe, ok := command.(*shader.Probe); ok {
			commands[i] = &shader.Probe{Area: probe.Area, Want: readings[0].Pixel, Tolerance: readings[0].Tolerance}
			readings = readings[1:]
		}
	}
	return t.WithCommands(commands), nil
}

type runner struct {
	test       *shader.Test
	fragment   *stage
	color      binding
	pixels     []shader.Pixel
	tolerances [][4]float32
	textures   map[int]shader.Texture // by unit
	units      map[string]int         // by sampler
	result     Result
}

func newRunner(t *shader.Test, o Options) (*runner, error) {
	for _, s := range t.Stages {
		if s.Stage != shader.Fragment {
			return nil, &Stop{Reason: Unsupported, File: s.File, Msg: "a " + s.Stage.String() + " shader is not supported"}
		}
	}
	if len(t.Stages) == 0 {
		return nil, &Stop{Reason: Unsupported, Msg: "the test has no shader"}
	}
	fragment, err := openStage(t.Stages[0], o)
	if err != nil {
		return nil, err
	}
	r := &runner{test: t, fragment: fragment, pixels: t.Surface.Blank(nil)}
	r.tolerances = make([][4]float32, len(r.pixels))
	r.result.Readings = make([]Reading, 0, len(t.Commands)/2)
	var stop *Stop
	if r.color, stop = fragment.colorOutput(t.Surface.Format); stop != nil {
		r.close()
		return nil, stop
	}
	return r, nil
}

func (r *runner) close() { r.fragment.close() }

func (r *runner) commands() error {
	for i, command := range r.test.Commands {
		switch c := command.(type) {
		case *shader.Set:
			r.set(c)
		case *shader.SetTexture:
			if r.textures == nil {
				r.textures = map[int]shader.Texture{}
			}
			r.textures[c.Unit] = c.Texture
		case *shader.Clear:
			r.fill(r.test.Surface.Bounds(), Reading{Pixel: r.test.Surface.Format.Store(c.Color)})
		case *shader.Draw:
			if stop := r.draw(c); stop != nil {
				stop.Command = i
				return stop
			}
		case *shader.Probe:
			at := r.test.Surface.Read(r.pixels, c)
			r.result.Readings = append(r.result.Readings, Reading{r.pixels[at], r.tolerances[at]})
		}
	}
	return nil
}

// set ignores a uniform that is not there: a transformation may have dropped it.
func (r *runner) set(c *shader.Set) {
	input := findBinding(r.fragment.inputs, c.Name)
	switch {
	case input == nil:
	case input.v.Type.Kind == shader.KindSampler:
		if r.units == nil {
			r.units = map[string]int{}
		}
		r.units[c.Name] = int(c.Values[0])
	case c.Offset+len(c.Values) <= input.v.Type.Size:
		for i, value := range c.Values {
			r.fragment.set(input.base+reg(c.Offset+i), value)
		}
	}
}

func (r *runner) bindTexture(st *stage, sampler binding) {
	texture, bound := r.textures[r.units[sampler.v.Name]]
	if !bound { // GL reads opaque black from an empty unit.
		black := shader.Pixel{3: scalar.FromFloat(1)}
		texture.Quadrants = [4]shader.Pixel{black, black, black, black}
	}
	for i, value := range texture.Scalars() {
		st.set(sampler.base+reg(i), value)
	}
}

func (r *runner) fill(area image.Rectangle, reading Reading) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			at := y*r.test.Surface.Width + x
			r.pixels[at], r.tolerances[at] = reading.Pixel, reading.Tolerance
		}
	}
}

// covered returns the pixels whose centres lie in the rectangle.
func covered(d *shader.Draw, s shader.Surface) image.Rectangle {
	edge := func(clip float32, size int) int {
		return int(math.Ceil(max(-1, min(1, float64(clip)))*float64(size)/2 + float64(size)/2 - 0.5))
	}
	return image.Rect(edge(d.X, s.Width), edge(d.Y, s.Height), edge(d.X+d.Width, s.Width), edge(d.Y+d.Height, s.Height))
}

func (r *runner) draw(d *shader.Draw) *Stop {
	var position *binding
	for i, input := range r.fragment.inputs {
		switch {
		case input.v.Type.Kind == shader.KindSampler:
			r.bindTexture(r.fragment, input)
		case input.v.Name == "gl_FragCoord":
			position = &r.fragment.inputs[i]
		case input.v.Storage == shader.In:
			return r.fragment.stop(Unsupported, shader.Pos{}, "the fragment input "+input.v.Name+" is not supported")
		}
	}
	area := covered(d, r.test.Surface)
	if position == nil { // Every pixel is the same.
		trips, stop := r.shade(area)
		r.result.Trips = max(r.result.Trips, trips)
		return stop
	}
	total := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			for c, value := range [4]float32{float32(x) + 0.5, float32(y) + 0.5, 0.5, 1} {
				r.fragment.set(position.base+reg(c), scalar.FromFloat(value))
			}
			trips, stop := r.shade(image.Rect(x, y, x+1, y+1))
			if total += trips; stop != nil {
				return stop
			}
		}
	}
	r.result.Trips = max(r.result.Trips, total)
	return nil
}

// shade runs the fragment shader once, and fills area with its colour.
func (r *runner) shade(area image.Rectangle) (trips int, stop *Stop) {
	end, stop := r.fragment.run()
	if stop != nil || end.discarded {
		return end.trips, stop
	}
	reading, stop := r.fragment.readColor(r.color, r.test.Surface.Format)
	if stop == nil {
		r.fill(area, reading)
	}
	return end.trips, stop
}
