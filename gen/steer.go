package gen

// Steering leans cases towards the pairs of features that have met in the
// fewest loops so far. The zero Steering is ready to use.
type Steering struct {
	// score counts, for each pair, the loops that had it and the tries to get it.
	// The tries keep pairs that cannot meet from taking all the attention.
	score [featureCount][featureCount]uint32
}

// Observe counts the pairs in a loop.
func (s *Steering) Observe(l LoopTraits) {
	var room [featureCount]Feature
	earlier := room[:0]
	for f := range l.Features.All() {
		for _, other := range earlier {
			s.score[other][f]++
		}
		earlier = append(earlier, f)
	}
}

// Steer raises the weights of a rare pair, for one case in four.
func (s *Steering) Steer(p *Policy, src Source) {
	const candidates, boost, costOfATry = 8, 16, 4
	if src.IntN(4) > 0 {
		return
	}
	var rarest *uint32
	var pair [2]Feature
	for range candidates {
		a, b := Feature(src.IntN(int(featureCount))), Feature(src.IntN(int(featureCount)))
		if score := &s.score[min(a, b)][max(a, b)]; a != b && (rarest == nil || *score < *rarest) {
			rarest, pair = score, [2]Feature{a, b}
		}
	}
	if rarest != nil {
		*rarest += costOfATry
		p.Weights[pair[0]] *= boost
		p.Weights[pair[1]] *= boost
	}
}
