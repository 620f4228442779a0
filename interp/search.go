package interp

import (
	"image"
	"math/bits"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Rand is a stream of choices.
type Rand interface {
	// IntN returns a number from 0 to n-1.
	IntN(n int) int
}

// SearchOptions says how hard to look for inputs.
type SearchOptions struct {
	Options
	Rand Rand
	// Runs is the most inputs to try.
	Runs int
	// Keep is how many inputs to keep even if they reach nothing new.
	Keep int
	// Pinned gives values that every input has. A sampler's are a colour.
	Pinned []*shader.Set
}

// Coverage is what a search reached.
type Coverage struct {
	Inputs int // kept
	// Ways counts two for each branch. Exits counts those that leave a loop early.
	Ways, WaysTaken   int
	Exits, ExitsTaken int
	// Quiet reports that some input took no early exit that inputs have a say in.
	Quiet bool
	// Refused counts the inputs that gave no values. FirstRefusal is why the first did not.
	Refused      int
	FirstRefusal *Stop
}

// Search runs a fragment shader, all of whose inputs are uniforms, to find
// inputs that take each way of each branch, and one that takes no early exit.
// It returns a Test that draws one pixel for each and expects the right value.
// If no input gives values, the error is the *Stop of the first.
func Search(s *shader.Shader, o SearchOptions) (*shader.Test, Coverage, error) {
	o.Engine = Interpreter
	st, err := openStage(s, o.Options)
	if err != nil {
		return nil, Coverage{}, err
	}
	defer st.close()
	surface := shader.Surface{Width: 1, Height: 1, Format: shader.Float32}
	if color := s.Color(); color != nil && color.Type.KindAt(0) == shader.KindInt {
		surface.Format = shader.Int32
	}
	color, stop := st.colorOutput(surface.Format)
	if stop != nil {
		return nil, Coverage{}, stop
	}
	search := &st.search
	*search = searcher{
		stage: st, SearchOptions: o, color: color, format: surface.Format,
		slots: search.slots[:0], goals: search.goals[:0], kept: search.kept[:0], covered: append(search.covered[:0], make([]ways, len(st.blocks))...),
		commands: search.commands[:0],
	}
	search.findSlots()
	search.explore()
	if search.Inputs == 0 {
		return nil, search.Coverage, search.FirstRefusal
	}
	search.count()
	return &shader.Test{Stages: []*shader.Shader{s}, Surface: surface, Commands: slices.Clone(search.commands)}, search.Coverage, nil
}

type searcher struct {
	*stage
	SearchOptions
	Coverage
	color    binding
	format   shader.PixelFormat
	slots    []slot
	covered  []ways // by block
	goals    []goal
	kept     []input
	calmest  goal // the input that took the fewest early exits, and what swayed those
	fewest   int
	last     Reading // what the surface holds
	commands []shader.Command
}

// input gives a value to each slot.
type input []scalar.Bits

// goal is a branch that has gone only one way, and an input that reached it.
type goal struct {
	block blockID
	from  input
	sways uint32 // the slots that its condition was derived from
	hint  comparison
	tries int
}

func (s *searcher) explore() {
	candidate := make(input, len(s.slots)) // All zeros first: an unset uniform is the commonest input.
	for run := 1; ; run++ {
		s.try(candidate)
		if run >= s.Runs || len(s.slots) == 0 {
			return
		}
		switch g := s.nextGoal(run); {
		case g != nil:
			g.tries++
			s.mutate(candidate, g)
		case run == 1 || s.Inputs < max(s.Keep, 1):
			for i, slot := range s.slots {
				candidate[i] = s.anyValue(slot)
			}
		default:
			return
		}
	}
}

// nextGoal takes the open goals in turn, and gives up on each after its share of the runs.
func (s *searcher) nextGoal(run int) *goal {
	patience := max(2, s.Runs/8)
	s.goals = slices.DeleteFunc(s.goals, func(g goal) bool { return s.covered[g.block] == bothWays || g.tries >= patience })
	switch {
	case s.Inputs == 0 || run == 1:
		return nil
	case !s.Quiet && s.calmest.tries < 2*patience && (len(s.goals) == 0 || run%3 == 0):
		return &s.calmest
	case len(s.goals) > 0:
		return &s.goals[run%len(s.goals)]
	}
	return nil
}

func (s *searcher) try(candidate input) {
	for i, slot := range s.slots {
		if slot.pinned {
			candidate[i] = slot.value
		}
		for _, r := range slot.regs() {
			s.machine.regs[r] = cell(candidate[i]) | 1<<(firstSwayBit+i%swayBits)
		}
	}
	end, stop := s.machine.run()
	reading := s.last
	if stop == nil && !end.discarded {
		reading, stop = s.readColor(s.color, s.format)
	}
	if stop != nil {
		if s.Refused++; s.FirstRefusal == nil {
			s.FirstRefusal = stop
		}
		return
	}
	isRepeat := func() bool {
		return slices.ContainsFunc(s.kept, func(in input) bool { return slices.Equal(in, candidate) })
	}
	if !s.learn(candidate) && (s.Inputs >= s.Keep || isRepeat()) {
		return
	}
	candidate = slices.Clone(candidate)
	s.kept = append(s.kept, candidate)
	s.Inputs++
	s.last = reading
	s.commands = append(s.appendSets(s.commands, candidate), shader.FullDraw,
		&shader.Probe{Area: image.Rect(0, 0, 1, 1), Want: reading.Pixel, Tolerance: reading.Tolerance})
}

// learn takes in the branches of the last run, and reports whether it did something new.
func (s *searcher) learn(candidate input) bool {
	var kept input
	keep := func() input {
		if kept == nil {
			kept = slices.Clone(candidate)
		}
		return kept
	}
	novel, exits, exitSways := s.Inputs == 0, 0, uint32(0)
	for id, seen := range s.machine.seen {
		if seen == 0 {
			continue
		}
		if seen.ways()&s.blocks[id].leaves != 0 && seen.sways() != 0 {
			exits, exitSways = exits+1, exitSways|seen.sways()
		}
		if seen.ways()&^s.covered[id] == 0 {
			continue
		}
		novel = true
		if s.covered[id] |= seen.ways(); s.covered[id] != bothWays && seen.sways() != 0 {
			s.goals = append(s.goals, goal{block: blockID(id), from: keep(), sways: seen.sways(), hint: s.comparisonAt(blockID(id))})
		}
	}
	switch {
	case s.Quiet:
	case exits == 0:
		s.Quiet, novel = true, true
	case s.Inputs == 0 || exits <= s.fewest:
		s.fewest, s.calmest = exits, goal{from: keep(), sways: exitSways, tries: s.calmest.tries}
	}
	return novel
}

func (s *searcher) count() {
	for id, b := range s.blocks {
		if b.exit == exitBranch {
			s.Ways += 2
			s.WaysTaken += bits.OnesCount8(uint8(s.covered[id]))
			s.Exits += bits.OnesCount8(uint8(b.leaves))
			s.ExitsTaken += bits.OnesCount8(uint8(b.leaves & s.covered[id]))
		}
	}
}
