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
	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Config says what to run. A limit of zero is no limit.
type Config struct {
	Open func(context.Context) (target.Target, error)
	// Stages are taken in turn. If there are none, all of the target's are.
	Stages []shader.Stage
	// Seeds, if there are any, are mutated in place of generating from nothing.
	Seeds       []*shader.Shader
	Policy      gen.Policy
	Seed        uint64
	Cases       int // over all shards
	Time        time.Duration
	MaxFindings int
	Jobs        int
	Shard       corpus.Shard
	Store       corpus.Store
	NoReduce    bool
	// Found is called with the first failure of each group, one call at a time. It may be nil.
	Found func(Group)
}

// chunkSize is how many cases a worker takes at once, if each has a shader of its own.
const chunkSize = 32

// Each try at minimising a hang costs a time limit, so one could take all night.
const (
	longestMinimising = 2 * time.Minute
	overtime          = 10 * time.Second // past the campaign's time limit
)

// Campaign is a run in progress.
type Campaign struct {
	Config
	*Ledger
	memory    cause.Memory
	nextChunk atomic.Int64
	stats     gen.Stats // of the workers that have ended; under the ledger's lock
}

// New prepares a campaign.
func New(c Config) *Campaign {
	// With a number of cases, what comes of each must depend on its seed and number alone.
	return &Campaign{Config: c, Ledger: NewLedger(c), memory: cause.Memory{Guess: c.Cases == 0}}
}

// Spread returns the features of the loops, once the run has ended.
func (c *Campaign) Spread() corpus.Spread { return SpreadOf(&c.stats) }

// Run fuzzes until a limit is reached or ctx ends. At the time limit a failure
// that is being minimised gets some overtime; when ctx ends it is kept as it was found.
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
	record := corpus.Run{Shard: c.Shard, Seed: c.Seed, Started: corpus.Now()}
	workers.Go(func() error {
		return c.work(ctx, generating, func(w *Worker) error {
			record.Compiler = w.info.Compiler()
			unfinished, err := w.Begin(ctx, record)
			if err != nil {
				return err
			}
			for range c.Jobs - 1 {
				workers.Go(func() error { return c.work(ctx, generating, func(*Worker) error { return nil }) })
			}
			return w.Finish(ctx, unfinished, c.Ledger, func() bool { return c.memory.Guess && !c.NoReduce && generating.Err() == nil })
		})
	})
	err := errors.Join(workers.Wait(), c.Flush())
	s := c.Summary()
	if record.Seconds, record.Cases, record.Loops, record.Spread = s.Seconds, s.Cases, s.Loops, c.Spread(); err == nil && record.Target != "" {
		err = c.Store.NoteRuns(record)
	}
	return s, err
}

// batchAt returns the batch at a position in this shard. It has no sources past the last case.
func (c *Campaign) batchAt(position int, info target.Info) (b Batch) {
	number, size := position*max(c.Shard.Count, 1)+c.Shard.Index, max(info.Pack, 1)
	first, end := number*size, (number+1)*size
	if c.Cases > 0 {
		end = min(end, c.Cases)
	}
	for i := first; i < end; i++ {
		b.Sources = append(b.Sources, gen.Seeded(c.Seed, uint64(i)))
	}
	stages := c.Stages
	if len(stages) == 0 {
		stages = info.Stages
	}
	b.Stage, b.Turn = stages[number%len(stages)], number/len(stages)
	b.Origin = func() string {
		if end-first > 1 {
			return fmt.Sprintf("seed %d, cases %d to %d", c.Seed, first, end-1)
		}
		return fmt.Sprintf("seed %d, case %d", c.Seed, first)
	}
	return b
}

func (c *Campaign) work(ctx, generating context.Context, prepare func(*Worker) error) error {
	t, err := c.Open(ctx)
	if err != nil {
		return unlessEnded(ctx, err)
	}
	defer t.Close()
	w := c.newWorker(generating, t)
	defer c.addStats(w)
	if err := prepare(w); err != nil {
		return unlessEnded(ctx, err)
	}
	chunk := chunkSize
	if !w.info.Exact {
		chunk = 1
	}
	for {
		first := int(c.nextChunk.Add(1)-1) * chunk
		done := stretch{from: first, to: first}
		for done.to < first+chunk {
			batch := c.batchAt(done.to, w.info)
			if len(batch.Sources) == 0 || generating.Err() != nil {
				return c.enter(done)
			}
			if done.failure, err = w.Try(ctx, batch, &done.Totals); unlessEnded(ctx, err) != nil {
				return err
			}
			if done.to++; done.failure != nil || done.to == first+chunk {
				if err := c.enter(done); err != nil {
					return err
				}
				done = stretch{from: done.to, to: done.to}
			}
		}
	}
}

func (c *Campaign) newWorker(generating context.Context, t target.Target) *Worker {
	w := NewWorker(t, &c.Store, &c.memory, c.Policy)
	w.NoReduce, w.Hurry.Each = c.NoReduce, longestMinimising
	if end, ok := generating.Deadline(); ok {
		w.Hurry.Deadline = end.Add(overtime)
	}
	if w.Seeds = c.Seeds; len(c.Seeds) > 0 { // A user's shader may need its own outputs and textures.
		w.info.Pack, w.info.Stages = 0, []shader.Stage{shader.Fragment}
	}
	if c.memory.Guess {
		w.Steering = &gen.Steering{}
	}
	return w
}

func (c *Campaign) addStats(w *Worker) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stats.Merge(&w.Stats)
}

// unlessEnded drops an error that only comes of the campaign's end.
func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// GCPercent is the setting of the garbage collector that suits a campaign, which
// makes much garbage and keeps almost nothing.
const GCPercent = 800
