package interp

// firstCycleCheck is the trip from which a run looks for a repeated state. Most
// shaders end sooner and pay nothing. It must be a power of two.
const firstCycleCheck = 128

// cycleFinder is Brent's method: it saves the state at each power of two, and
// compares every later state with the saved one.
type cycleFinder struct {
	block   blockID
	regs    []cell
	differs int // the register that told the states apart last time, and likely will again
}

func (c *cycleFinder) repeats(trip int, at blockID, regs []cell) bool {
	if trip&(trip-1) == 0 {
		c.block, c.regs, c.differs = at, append(c.regs[:0], regs...), 0
		return false
	}
	if at != c.block || len(regs) > 0 && regs[c.differs] != c.regs[c.differs] {
		return false
	}
	for i, value := range regs {
		if value != c.regs[i] {
			c.differs = i
			return false
		}
	}
	return true
}
