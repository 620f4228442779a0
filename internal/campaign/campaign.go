// Package campaign fuzzes a target on many cores. Whatever their number, the
// results are taken in the order of the cases, so a seed always gives the same findings.
package campaign

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

// Config says what to run. A limit of zero is no limit.
type Config struct {
	Open        func() (target.Target, error)
	Policy      gen.Policy
	Seed        uint64
	Cases       int // over all shards
	Time        time.Duration
	MaxFindings int
	Jobs        int
	Shard       Shard
	Store       corpus.Store
	NoReduce    bool
	// Found is called with the first failure of each group, one call at a time. It may be nil.
	Found func(Group)
}

// Shard is one of Count disjoint parts of the cases. The zero Shard is all of them.
type Shard struct {
	Index, Count int
}

// chunkSize is how many cases a worker takes at once.
const chunkSize = 32

// Campaign is a run in progress.
type Campaign struct {
	Config
	*ledger
	nextChunk atomic.Int64
}

// New prepares a campaign.
func New(c Config) *Campaign { return &Campaign{Config: c, ledger: newLedger(c)} }

// Run fuzzes until a limit is reached or ctx ends. At the time limit a failure
// that is being minimised is finished; when ctx ends it is kept as it was found.
func (c *Campaign) Run(ctx context.Context) (Summary, error) {
	workers, ctx := errgroup.WithContext(ctx)
	ctx, c.stop = context.WithCancel(ctx)
	defer c.stop()
	generating := ctx
	if c.Time > 0 {
		var cancel context.CancelFunc
		generating, cancel = context.WithTimeout(ctx, c.Time)
		defer cancel()
	}
	for range max(c.Jobs, 1) {
		workers.Go(func() error { return c.work(ctx, generating) })
	}
	err := errors.Join(workers.Wait(), c.flush())
	return c.Summary(), err
}

// caseAt returns the number of the case at a position in this shard.
func (c *Campaign) caseAt(position int) (number int, exists bool) {
	number = position*max(c.Shard.Count, 1) + c.Shard.Index
	return number, c.Cases == 0 || number < c.Cases
}

func (c *Campaign) work(ctx, generating context.Context) error {
	t, err := c.Open()
	if err != nil {
		return err
	}
	defer t.Close()
	w := NewWorker(t, &c.Store, c.Policy)
	w.NoReduce = c.NoReduce
	for {
		first := int(c.nextChunk.Add(1)-1) * chunkSize
		done := stretch{from: first, to: first}
		for done.to < first+chunkSize {
			number, exists := c.caseAt(done.to)
			if !exists || generating.Err() != nil {
				return c.enter(done)
			}
			done.failure, err = w.Try(ctx, gen.Seeded(c.Seed, uint64(number)), &done.Totals, func() string {
				return fmt.Sprintf("seed %d, case %d", c.Seed, number)
			})
			if err != nil && ctx.Err() == nil {
				return err
			}
			if done.to++; done.failure != nil || done.to == first+chunkSize {
				if err := c.enter(done); err != nil {
					return err
				}
				done = stretch{from: done.to, to: done.to}
			}
		}
	}
}

// GCPercent is the setting of the garbage collector that suits a campaign, which
// makes much garbage and keeps almost nothing.
const GCPercent = 800
