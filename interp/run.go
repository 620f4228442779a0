package interp

import (
	"image"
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

// Expect returns t with each probe cut down to its first pixel, and expecting
// what the shaders compute there.
func Expect(t *shader.Test, o Options) (*shader.Test, error) {
	t = t.WithCommands(slices.Clone(t.Commands))
	for i, command := range t.Commands {
		if probe, ok := command.(*shader.Probe); ok {
			t.Commands[i] = &shader.Probe{Area: image.Rectangle{Min: probe.Area.Min, Max: probe.Area.Min.Add(image.Pt(1, 1))}}
		}
	}
	result, err := Run(t, o)
	if err != nil {
		return nil, err
	}
	for i, probe := range t.Probes() {
		probe.Want, probe.Tolerance = result.Readings[i].Pixel, result.Readings[i].Tolerance
	}
	return t, nil
}

type runner struct {
	test       *shader.Test
	options    Options
	stages     []*stage
	byStage    [shader.Compute + 1]*stage
	color      binding
	pixels     []shader.Pixel
	tolerances [][4]float32
	textures   map[int]shader.Texture // by unit
	units      map[string]int         // by sampler
	members    []shader.BufferMember
	trips      int // of the present draw
	result     Result
}

func newRunner(t *shader.Test, o Options) (*runner, error) {
	r := &runner{test: t, options: o, pixels: t.Surface.Blank()}
	if o.Portable {
		r.tolerances = make([][4]float32, len(r.pixels))
	}
	r.result.Readings = make([]Reading, 0, len(t.Commands)/2)
	for _, s := range t.Stages {
		st, err := openStage(s, o)
		if err != nil {
			r.close()
			return nil, err
		}
		r.stages, r.byStage[s.Stage] = append(r.stages, st), st
	}
	if len(t.Stages) > 1 {
		r.shareInitialisers()
	}
	if fragment := r.byStage[shader.Fragment]; fragment != nil {
		var stop *Stop
		if r.color, stop = fragment.colorOutput(t.Surface.Format); stop != nil {
			r.close()
			return nil, stop
		}
	}
	return r, nil
}

// shareInitialisers gives a uniform the value that any stage starts it with.
func (r *runner) shareInitialisers() {
	for _, s := range r.test.Stages {
		values := s.InitialValues()
		for _, d := range s.Globals {
			if d.Var.Storage == shader.Uniform && d.Init != nil {
				r.set(&shader.Set{Name: d.Var.Name, Values: values[d.Var]})
			}
		}
	}
}

func (r *runner) close() {
	for _, st := range r.stages {
		st.close()
	}
}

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
		case *shader.Draw, *shader.Dispatch:
			if stop := r.execute(c); stop != nil {
				stop.Command = i
				return stop
			}
		case *shader.Probe:
			at := r.test.Surface.Read(r.pixels, c)
			reading := Reading{Pixel: r.pixels[at]}
			if r.options.Portable {
				reading.Tolerance = r.tolerances[at]
			}
			if reading.Tolerance == ambiguous {
				return &Stop{Reason: Unpromised, Command: i, Msg: "the probe is on the edge of a triangle"}
			}
			r.result.Readings = append(r.result.Readings, reading)
		}
	}
	return nil
}

func (r *runner) execute(c shader.Command) (stop *Stop) {
	for _, st := range r.stages {
		for _, input := range st.inputs {
			if input.v.Type == shader.Sampler2D {
				r.bindTexture(st, input)
			}
		}
	}
	r.trips = 0
	switch c := c.(type) {
	case *shader.Draw:
		stop = r.draw(c)
	case *shader.Dispatch:
		stop = r.dispatch(c)
	}
	r.result.Trips = max(r.result.Trips, r.trips)
	if limit := r.options.MaxDrawTrips; stop == nil && limit > 0 && r.trips > limit {
		return r.stages[0].stop(OutOfTrips, shader.Pos{}, "the draw takes more trips than the target allows")
	}
	return stop
}

// invoke runs one invocation of a stage.
func (r *runner) invoke(st *stage) (ending, *Stop) {
	end, stop := st.run()
	r.trips += end.trips
	return end, stop
}

// set ignores a uniform that is not there: a transformation may have dropped it.
func (r *runner) set(c *shader.Set) {
	for _, st := range r.stages {
		input := findBinding(st.inputs, c.Name)
		switch {
		case input == nil || input.v.Storage != shader.Uniform:
		case input.v.Type == shader.Sampler2D:
			if r.units == nil {
				r.units = map[string]int{}
			}
			r.units[c.Name] = int(c.Values[0])
		case c.Offset+len(c.Values) <= input.v.Type.Size:
			for i, value := range c.Values {
				st.set(input.base+reg(c.Offset+i), value)
			}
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
			if r.pixels[at] = reading.Pixel; r.options.Portable {
				r.tolerances[at] = reading.Tolerance
			}
		}
	}
}
