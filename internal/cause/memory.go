package cause

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// repeatShare is the part of a run's time that repeats may take, in all, before
// cases like them are avoided.
const repeatShare = 0.12

// Memory holds the groups that a run has met. Any goroutine may use it.
type Memory struct {
	// Guess lets it take a failure for a repeat by its traits, and steer away from
	// those. What a run finds then depends on the order in which it came.
	Guess bool

	mu      sync.Mutex
	groups  []*group
	retired map[string]bool
	spent   time.Duration
}

type group struct {
	id string
	Symptom
	variants []Traits // the most particular first
	repeats  uint
	cost     time.Duration // of the repeats
}

// Learn takes in a minimised failure that is in the corpus.
func (m *Memory) Learn(id string, c Cause) {
	m.mu.Lock()
	defer m.mu.Unlock()
	g := m.find(id)
	if g == nil {
		g = &group{id: id, Symptom: c.Symptom}
		m.groups = append(m.groups, g)
	}
	if !slices.Contains(g.variants, c.Traits) {
		g.variants = append(slices.Clip(g.variants), c.Traits)
		slices.SortStableFunc(g.variants, func(a, b Traits) int { return cmp.Compare(bits.OnesCount64(uint64(b)), bits.OnesCount64(uint64(a))) })
	}
}

func (m *Memory) find(id string) *group {
	if i := slices.IndexFunc(m.groups, func(g *group) bool { return g.id == id }); i >= 0 {
		return m.groups[i]
	}
	return nil
}

// Retire keeps new failures out of a stored group whose bug is fixed.
// Otherwise a new bug of the same shape would pass for the old one.
func (m *Memory) Retire(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.retired == nil {
		m.retired = map[string]bool{}
	}
	m.retired[id] = true
}

// Successor returns id, or if that is retired, the ID that takes its place.
func (m *Memory) Successor(id string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.retired[id] {
		id = corpus.NewID(id)
	}
	return id
}

// alike returns copies of the groups with that symptom.
func (m *Memory) alike(s Symptom) (groups []group) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, g := range m.groups {
		if g.Symptom == s {
			groups = append(groups, *g)
		}
	}
	return groups
}

// BySymptom returns the group that a decisive symptom belongs to, or "".
func (m *Memory) BySymptom(s Symptom) string {
	if groups := m.alike(s); s.Decisive && len(groups) > 0 {
		return groups[0].id
	}
	return ""
}

// ByTraits returns the group that a failure on t repeats, or "". It must have all
// the traits of one of the group's reproducers, and go away with the leading one.
func (m *Memory) ByTraits(s Symptom, t *shader.Test, passes func(*shader.Test) bool) string {
	if !m.Guess || s.Decisive {
		return ""
	}
	have, groups := TraitsOf(t), m.alike(s)
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.variants[0].leading(), b.variants[0].leading()) })
	for _, g := range groups {
		i := slices.IndexFunc(g.variants, have.Covers)
		switch {
		case i < 0:
		case g.variants[i] == 0 && s.Blamed != "": // That pass fails on the plainest loop.
			return g.id
		case g.variants[i] != 0 && passes(without(t, g.variants[i])):
			return g.id
		}
	}
	return ""
}

// Audits counts a repeat, and reports whether to minimise it all the same. Ever
// fewer are, to show up another bug that hides among them.
func (m *Memory) Audits(id string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	g := m.find(id)
	g.repeats++
	return m.Guess && g.repeats >= 8 && bits.OnesCount(g.repeats) == 1
}

// Spend books the time that some cases took. If they repeated a group, id names it.
func (m *Memory) Spend(d time.Duration, id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.spent += d; id != "" {
		if g := m.find(id); g != nil {
			g.cost += d
		}
	}
}

// Costly returns the traits of the groups whose repeats have had more than their
// share of the time, and that can fail under those passes.
func (m *Memory) Costly(passes []string) (avoid []Traits) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, g := range m.groups {
		if m.Guess && g.cost.Seconds()*float64(len(m.groups)) > repeatShare*m.spent.Seconds() && g.isIn(passes) {
			for _, traits := range g.variants {
				if ofCases := traits &^ ofPacking; ofCases != 0 { // The empty set would rule out every case.
					avoid = append(avoid, ofCases)
				}
			}
		}
	}
	return avoid
}
