package limits

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/prometheus/procfs"
)

// workerTime is the CPU time of all our workers, living and dead, and of what
// they started. Wall time would make a stall of a loaded machine.
func workerTime() time.Duration {
	const tick = 10 * time.Millisecond
	procs, _ := procfs.AllProcs()
	ticks, byGroup := 0, map[int]int{}
	var workers []int
	for _, proc := range procs {
		stat, err := proc.Stat()
		if err != nil {
			continue
		}
		reaped := stat.CUTime + stat.CSTime
		byGroup[stat.PGRP] += int(stat.UTime+stat.STime) + reaped
		switch os.Getpid() {
		case stat.PID:
			ticks += reaped
		case stat.PPID:
			workers = append(workers, stat.PID)
		}
	}
	for _, leader := range workers {
		ticks += byGroup[leader]
	}
	return time.Duration(ticks) * tick
}

var errOutOfPatience = errors.New("out of patience")

// withPatience returns a context that ends, with errOutOfPatience as its cause,
// once the clock has gone on by more than patience.
func withPatience(ctx context.Context, clock func() time.Duration, patience time.Duration) (context.Context, func()) {
	const poll = 100 * time.Millisecond
	ctx, cancel := context.WithCancelCause(ctx)
	start := clock()
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(poll):
			}
			if clock()-start > patience {
				cancel(errOutOfPatience)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}
