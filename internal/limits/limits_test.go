package limits

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

func TestMain(m *testing.M) {
	target.ServeWorker()
	m.Run()
}

func named(name string) Family {
	families := Families()
	return families[slices.IndexFunc(families, func(f Family) bool { return f.Name == name })]
}

// fake is the interpreter up to a number of trips, and past it does as it is told.
type fake struct {
	target.Target
	limit    int
	past     func(ctx context.Context, f *fake) (target.Result, error)
	onlyOnce bool // a failure does not happen again when it is confirmed
	cpu      atomic.Int64
}

// Info is that of a driver, which cannot tell a slow run from a hang.
func (f *fake) Info() target.Info {
	info := f.Target.Info()
	info.Interpreted = false
	return info
}

func (f *fake) Run(ctx context.Context, t *shader.Test) (target.Result, error) {
	if reference, _ := interp.Run(t, interp.Options{MaxTrips: MaxTrips}); reference.Trips > f.limit {
		return f.past(ctx, f)
	}
	return f.Target.Run(ctx, t)
}

func (f *fake) Confirm(ctx context.Context, t *shader.Test) (target.Result, error) {
	if f.onlyOnce {
		return f.Target.Confirm(ctx, t)
	}
	return f.Run(ctx, t)
}

func TestSearch(t *testing.T) {
	giving := func(r target.Result, err error, cost time.Duration) func(context.Context, *fake) (target.Result, error) {
		return func(_ context.Context, f *fake) (target.Result, error) { f.cpu.Add(int64(cost)); return r, err }
	}
	crash := target.Result{Kind: corpus.Crash}
	spin := func(ctx context.Context, f *fake) (target.Result, error) {
		f.cpu.Add(int64(time.Hour))
		<-ctx.Done()
		return target.Result{}, ctx.Err()
	}
	crashThenSpin := func(ctx context.Context, f *fake) (target.Result, error) {
		if f.cpu.Add(1) <= 2 { // the run and its confirmation
			return crash, nil
		}
		return spin(ctx, f)
	}
	type outcome struct {
		passed, failed int
		exact          bool
		kind           corpus.Kind
		notTried       string
	}
	for name, c := range map[string]struct {
		on   *fake
		want outcome
	}{
		"a crash":               {&fake{limit: 700, past: giving(crash, nil, 0)}, outcome{700, 701, true, corpus.Crash, ""}},
		"a wrong pixel":         {&fake{limit: 999, past: giving(target.Result{Pixels: make([]shader.Pixel, 1)}, nil, 0)}, outcome{999, 1000, true, corpus.WrongResult, ""}},
		"nothing passes":        {&fake{past: giving(crash, nil, 0)}, outcome{0, 1, true, corpus.Crash, ""}},
		"no limit":              {&fake{limit: 1000}, outcome{passed: 1000}},
		"a fluke":               {&fake{limit: 9, past: giving(crash, nil, 0), onlyOnce: true}, outcome{passed: 1000}},
		"a stall":               {&fake{limit: 100, past: spin}, outcome{64, 128, false, corpus.Stall, ""}},
		"a stall below a crash": {&fake{limit: 70, past: crashThenSpin}, outcome{64, 128, false, corpus.Crash, ""}},
		"a slow run":            {&fake{limit: 100, past: giving(target.Result{Kind: corpus.NonTermination}, nil, 0)}, outcome{64, 128, false, corpus.Stall, ""}},
		"too dear to close":     {&fake{limit: 256, past: giving(crash, nil, DefaultPatience/2)}, outcome{256, 288, false, corpus.Crash, ""}},
		"unsupported":           {&fake{limit: 100, past: giving(target.Result{}, &target.Unsupported{Why: "no"}, 0)}, outcome{passed: 64, notTried: "no"}},
	} {
		family := named("one loop")
		family.Most, c.on.Target = 1000, target.Interpreter(MaxTrips)
		l, err := measure(t.Context(), c.on, family, DefaultPatience, func() time.Duration { return time.Duration(c.on.cpu.Load()) })
		if got := (outcome{l.Passed, l.Failed, l.Exact, l.Kind, l.NotTried}); err != nil || got != c.want || (l.Finding != nil) != (l.Failed > 0) {
			t.Errorf("%s: got %+v, %v; want %+v", name, l, err, c.want)
		}
	}
}

// Portable would move a uniform that a compiler may remove, and the reproducers do not go through it.
func TestEveryFamilyIsPortableAndReadsBackAtItsLargest(t *testing.T) {
	for _, f := range Families() {
		for _, stage := range []shader.Stage{shader.Fragment, shader.Compute} {
			on := target.Info{Stages: []shader.Stage{stage}}
			largest, err := f.build(on, f.Most)
			if _, ok := errors.AsType[*target.Unsupported](err); ok {
				continue
			} else if err != nil {
				t.Fatal(f.Name, err)
			}
			if _, err := piglit.Read(f.Name, piglit.Format(largest)); err != nil {
				t.Error(err)
			}
			small, _ := f.build(on, min(3, f.Most))
			portable, err := piglit.Portable(small, MaxTrips)
			if err != nil {
				t.Fatal(f.Name, err)
			}
			if small.Uniform("whole") == nil && portable.Uniform("n").Block() != "" {
				t.Errorf("%s sets a uniform that may be dead", f.Name)
			}
		}
	}
}

func TestSoftpipe(t *testing.T) {
	on, err := target.Open(t.Context(), "gl", target.Options{Driver: "softpipe", MaxTrips: MaxTrips})
	if err != nil {
		shadertest.Missing(t, "softpipe: "+err.Error())
	}
	defer on.Close()

	ifs, err := Measure(t.Context(), on, named("nested ifs"), time.Minute)
	if err != nil || ifs.Passed != 32 || !ifs.Exact || ifs.Kind != corpus.WrongResult {
		t.Fatalf("softpipe's stack holds 32 conditions: %+v, %v", ifs, err)
	}
	reproducer, err := piglit.Read("reproducer", ifs.Finding.Reduced)
	if err != nil {
		t.Fatal(err)
	}
	for runner, want := range map[target.Target]judge.Outcome{on: judge.Fail, target.Interpreter(MaxTrips): judge.Pass} {
		if got, why, err := judge.AsPiglit(t.Context(), runner, reproducer, MaxTrips); got != want {
			t.Errorf("the reproducer on %s: %s %s %v", runner.Info().Name, got, why, err)
		}
	}

	// Mesa's time to compile doubles with each level.
	if loops, err := Measure(t.Context(), on, named("nested loops"), 200*time.Millisecond); err != nil || loops.Kind != corpus.Stall {
		t.Errorf("%+v, %v", loops, err)
	}

	geometry := named("geometry OUT = OUT")
	if l, err := Measure(t.Context(), on, geometry, time.Minute); err != nil || l.Passed != 1 {
		t.Errorf("%+v, %v", l, err)
	}
	geometry.geometry = &target.Geometry{Shader: strings.Replace(geometryCopy.Shader, "OUT = OUT", "OUT.pair.x = 9", 1), Fragment: geometryCopy.Fragment}
	broken, err := Measure(t.Context(), on, geometry, time.Minute)
	if err != nil || broken.Kind != corpus.WrongResult {
		t.Fatalf("a geometry shader that spoils its output: %+v, %v", broken, err)
	}
	mended := strings.Replace(broken.Finding.Reduced, "OUT.pair.x = 9", "OUT = OUT", 1)
	for text, want := range map[string]string{broken.Finding.Reduced: "fail", mended: "pass"} {
		if got, output := shadertest.ShaderRunner(t, text); got != want {
			t.Errorf("want %s:\n%s\n%s", want, output, text)
		}
	}
}
