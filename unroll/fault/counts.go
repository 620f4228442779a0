package fault

import (
	"cmp"
	"math"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

var countFaults = []Fault{
	{
		Name: "mirrored-compare-negated", Step: "Count", Basis: Fixed, Reference: "Mesa 09df6bb96d",
		Mistake: "moves a left-hand constant to the right by negating the operator instead of mirroring it", Symptom: "one trip off",
		install: miscountPlain(func(t *unroll.Terminator, p unroll.PlainTest) (unroll.Count, bool) {
			op, left, _ := t.Comparison()
			p.Compare = op.Inverted()
			return countOf(p), left.Op == shader.OpLiteral && isOrdering(op)
		}),
	},
	{
		Name: "step-before-test-ignored", Step: "Count", Basis: Modelled, Reference: "Mesa d24e16fe1f",
		Mistake: "counts as if the exit saw the value from the top of the trip, though the step comes first", Symptom: "one trip too many",
		install: miscountPlain(func(_ *unroll.Terminator, p unroll.PlainTest) (unroll.Count, bool) {
			p.Stepped = false
			return countOf(p), true
		}),
	},
	{
		Name: "first-test-not-evaluated", Step: "Count", Basis: Fixed, Reference: "Mesa e71fc7f2",
		Mistake: "accepts (bound - start) / step without asking whether the exit holds at once", Symptom: "extra trips",
		install: miscountPlain(func(_ *unroll.Terminator, p unroll.PlainTest) (unroll.Count, bool) {
			if !addsIntegers(p) || p.By == 0 || countOf(p) != exactly(0) {
				return unroll.Count{}, false
			}
			return exactly(quotient(p)), quotient(p) > 0
		}),
	},
	{
		Name: "float-start-truncated", Step: "Count", Basis: Modelled, Reference: "Mesa 4b7dfd8812",
		Mistake: "truncates a float start and span to integers before dividing", Symptom: wrongCount,
		install: miscountPlain(func(_ *unroll.Terminator, p unroll.PlainTest) (unroll.Count, bool) {
			start := math.Trunc(float64(p.Start.Float()))
			span := math.Trunc(float64(p.Bound.Float()) - start)
			p.Start, p.Bound = scalar.FromFloat(float32(start)), scalar.FromFloat(float32(start+span))
			return countOf(p), p.Place.Type == shader.Float && p.IsAdditive()
		}),
	},
	{
		Name: "float-count-by-product", Step: "Count", Basis: Seen,
		Mistake: "tests start + n * step where the loop adds with rounding", Symptom: "wrong count under IEEE",
		install: miscountPlain(func(_ *unroll.Terminator, p unroll.PlainTest) (unroll.Count, bool) {
			return firstStep(p, func(n int) bool {
				product, _ := scalar.Eval(scalar.FMul, scalar.FromFloat(float32(n)), p.By)
				value, _ := scalar.Eval(p.Op.Scalar(shader.KindFloat), p.Start, product)
				fires, _ := scalar.Eval(p.Compare.Scalar(shader.KindFloat), value, p.Bound)
				return fires != 0
			})
		}, func(p unroll.PlainTest) bool { return p.Place.Type == shader.Float && p.IsAdditive() }),
	},
	{
		Name: "unequal-bound-assumed-hit", Step: "Count", Basis: Modelled,
		Mistake: "for !=, uses the quotient without checking that the counter lands on the bound", Symptom: tooFewTrips,
		install: miscountPlain(func(_ *unroll.Terminator, p unroll.PlainTest) (unroll.Count, bool) {
			return exactly(quotient(p)), quotient(p) >= 0
		}, func(p unroll.PlainTest) bool { return addsIntegers(p) && p.By != 0 && p.Compare == shader.OpEqual }),
	},
	{
		Name: "geometric-step-as-additive", Step: "Count", Basis: Modelled,
		Mistake: "puts the constant of *= or <<= into the additive formula", Symptom: wrongCount,
		install: miscountPlain(func(_ *unroll.Terminator, p unroll.PlainTest) (unroll.Count, bool) {
			p.Op = shader.OpAdd
			return countOf(p), true
		}, func(p unroll.PlainTest) bool { return p.Op == shader.OpMul || p.Op == shader.OpShl }),
	},
	{
		Name: "zero-step-divides", Step: "Count", Basis: Fixed, Reference: "SPIRV-Tools 92c17edde",
		Mistake: "divides by a step of zero", Symptom: "crash",
		install: miscountPlain(func(_ *unroll.Terminator, p unroll.PlainTest) (unroll.Count, bool) {
			estimate := exactly(quotient(p))
			return estimate, estimate == countOf(p)
		}, addsIntegers),
	},
	{
		Name: "counter-wrap-ignored", Step: "Count", Basis: Seen, Reference: "spirv-opt",
		Mistake: "counts in 64 bits, as if the counter could not wrap", Symptom: tooFewTrips,
		install: miscountPlain(func(_ *unroll.Terminator, p unroll.PlainTest) (unroll.Count, bool) {
			return firstStep(p, func(n int) bool {
				order := cmp.Compare(p.Wide(p.Start)+int64(n)*p.Stride(), p.Wide(p.Bound))
				fires, _ := scalar.Eval(p.Compare.Scalar(shader.KindInt), scalar.Bits(order), 0)
				return fires != 0
			})
		}, addsIntegers),
	},
	{
		Name: "min-bound-any-direction", Step: "Range", Basis: Seen, Reference: "Mesa 22.3.6",
		Mistake: "caps the trips at the count for C in min(x, C), whichever way the comparison faces", Symptom: tooFewTrips,
		install: func(s *unroll.Steps) {
			correct := s.Range
			s.Range = func(e *shader.Expr) (low, high scalar.Bits) {
				if low, high = correct(e); e.Op == shader.OpMin {
					low = high
				}
				return low, high
			}
		},
	},
	{
		Name: "branch-steps-assumed-equal", Step: "SameStep", Basis: Fixed, Reference: "Mesa 9f7ffe41dd",
		Mistake: "treats steps by different lanes of one vector, in the two arms of an if, as the same step", Symptom: wrongCount,
		install: func(s *unroll.Steps) {
			correct := s.SameStep
			s.SameStep = func(l *unroll.Loop, then, otherwise unroll.Counter) bool {
				return correct(l, then, otherwise) || then.Op == otherwise.Op && stepsByOneVector(l.Source, then.Place.Root())
			}
		},
	},
}

// miscount returns the installer for a fault that changes a count.
func miscount(wrong func(l *unroll.Loop, t *unroll.Terminator, correct unroll.Count) unroll.Count) func(*unroll.Steps) {
	return func(s *unroll.Steps) {
		correct := s.Count
		s.Count = func(l *unroll.Loop, t *unroll.Terminator) unroll.Count { return wrong(l, t, correct(l, t)) }
	}
}

// miscountPlain is miscount for the tests that compilers have closed forms for,
// as far as they meet the conditions. The form reports whether it gives a count.
func miscountPlain(form func(*unroll.Terminator, unroll.PlainTest) (unroll.Count, bool), conditions ...func(unroll.PlainTest) bool) func(*unroll.Steps) {
	return miscount(func(l *unroll.Loop, t *unroll.Terminator, correct unroll.Count) unroll.Count {
		p, ok := l.PlainTest(t)
		if !ok || slices.ContainsFunc(conditions, func(holds func(unroll.PlainTest) bool) bool { return !holds(p) }) {
			return correct
		}
		if count, ok := form(t, p); ok {
			return count
		}
		return correct
	})
}

func exactly(trips int) unroll.Count { return unroll.Count{Kind: unroll.Exact, Trips: trips} }

func isOrdering(op shader.Op) bool { return op != shader.OpEqual && op != shader.OpNotEqual }

func addsIntegers(p unroll.PlainTest) bool { return p.IsAdditive() && p.Place.Type.IsInteger() }

// stepsBefore is how many steps the counter has made at the first test.
func stepsBefore(p unroll.PlainTest) int { return int(scalar.FromBool(p.Stepped)) }

// countOf evaluates a test, which a fault may have misread.
func countOf(p unroll.PlainTest) unroll.Count {
	p.At = 0
	exit := shader.New(p.Compare, p.Place, shader.Literal(p.Place.Type.Kind, p.Bound))
	return unroll.FirstFiring(&unroll.Terminator{At: stepsBefore(p), Exit: exit}, []unroll.Counter{p.Counter})
}

// quotient is the textbook count, (bound - start) / step.
func quotient(p unroll.PlainTest) int {
	return int((p.Wide(p.Bound)-p.Wide(p.Start))/p.Stride()) - stepsBefore(p)
}

// firstStep counts by a closed form for whether the exit fires after n steps.
func firstStep(p unroll.PlainTest, fires func(n int) bool) (unroll.Count, bool) {
	for trip := range unroll.Horizon {
		if fires(trip + stepsBefore(p)) {
			return exactly(trip), true
		}
	}
	return unroll.Count{}, false
}

// stepsByOneVector reports whether, before folding, every step of the counter
// was by some component of the same vector.
func stepsByOneVector(l *shader.Loop, counter *shader.Var) bool {
	var vectors []*shader.Var
	l.Body.WalkExprs(func(e *shader.Expr) {
		if e.Op.Stores() && e.Args[0].Root().Name == counter.Name {
			var vector *shader.Var
			if _, by := e.Update(); by.Op == shader.OpSwizzle {
				vector = by.Root()
			}
			vectors = append(vectors, vector)
		}
	})
	return len(slices.Compact(vectors)) == 1 && vectors[0] != nil
}
