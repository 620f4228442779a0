package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

// schedulers tell a job its place among its siblings. Slurm comes first, as a
// CI job that submits an array hands its own variables on to every task.
var schedulers = []struct {
	name, index string
	shard       func(index int) (corpus.Shard, error)
}{
	{"Slurm", "SLURM_ARRAY_TASK_ID", slurmShard},
	{"Kubernetes", "JOB_COMPLETION_INDEX", kubernetesShard},
	{"GitLab", "CI_NODE_INDEX", gitLabShard},
}

// shardOf returns the part of the cases that --shard or a scheduler gives to this run.
func shardOf(c *cli.Context) (corpus.Shard, error) {
	shard, source, err := findShard(c)
	if err == nil && source != "" {
		fmt.Fprintf(os.Stderr, "Taking shard %d/%d from %s\n", shard.Index, shard.Count, source)
	}
	return shard, err
}

func findShard(c *cli.Context) (shard corpus.Shard, source string, err error) {
	if c.IsSet("shard") {
		shard, err = parseShard(c.String("shard"))
		return shard, "--shard " + c.String("shard"), err
	}
	for _, s := range schedulers {
		if os.Getenv(s.index) == "" {
			continue
		}
		index, err := numberIn(s.index)
		if err == nil {
			shard, err = s.shard(index)
		}
		if err != nil {
			return shard, "", fmt.Errorf("cannot take a shard from %s: %w; or give --shard I/N, where 0/1 is every case", s.name, err)
		}
		return shard, fmt.Sprintf("%s (%s=%d)", s.name, s.index, index), nil
	}
	return shard, "", nil
}

// parseShard takes N/N for 0/N, so that shards may be counted from 0 or from 1.
func parseShard(text string) (corpus.Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.ParseUint(before, 10, 20)
	count, countErr := strconv.ParseUint(after, 10, 20)
	if indexErr != nil || countErr != nil || count == 0 || index > count {
		return corpus.Shard{}, fmt.Errorf("--shard must be I/N with I from 0 to N, not %q", text)
	}
	return corpus.Shard{Index: int(index % count), Count: int(count)}, nil
}

func numberIn(variable string) (int, error) {
	n, err := strconv.ParseUint(os.Getenv(variable), 10, 24)
	if err != nil {
		return 0, fmt.Errorf("%s must be a whole number, not %q", variable, os.Getenv(variable))
	}
	return int(n), nil
}

// slurmShard needs evenly spaced indices, as a task is not told those of its siblings.
func slurmShard(id int) (corpus.Shard, error) {
	var first, last, step, count int
	for i, value := range []*int{&first, &last, &step, &count} {
		var err error
		if *value, err = numberIn("SLURM_ARRAY_TASK_" + [...]string{"MIN", "MAX", "STEP", "COUNT"}[i]); err != nil {
			return corpus.Shard{}, err
		}
	}
	if step == 0 || id < first || id > last || (id-first)%step != 0 || (last-first)/step+1 != count {
		return corpus.Shard{}, fmt.Errorf("task %d of %d tasks from %d to %d does not fit a range with step %d; use --array=FIRST-LAST[:STEP]", id, count, first, last, step)
	}
	return corpus.Shard{Index: (id - first) / step, Count: count}, nil
}

// kubernetesShard takes the count from the user, as a pod is told only its index.
func kubernetesShard(index int) (corpus.Shard, error) {
	const variable = "UNROLLFUZZ_SHARDS"
	if os.Getenv(variable) == "" {
		return corpus.Shard{}, errors.New("it gives no count; set " + variable + " to the Job's completions")
	}
	count, err := numberIn(variable)
	if err == nil && index >= count {
		err = fmt.Errorf("index %d needs %s above %d; set it to the Job's completions", index, variable, count)
	}
	return corpus.Shard{Index: index, Count: count}, err
}

// gitLabShard gives what --shard $CI_NODE_INDEX/$CI_NODE_TOTAL would.
func gitLabShard(index int) (corpus.Shard, error) {
	count, err := numberIn("CI_NODE_TOTAL")
	if err != nil {
		return corpus.Shard{}, err
	}
	if count == 0 || index > count {
		return corpus.Shard{}, fmt.Errorf("there is no job %d among CI_NODE_TOTAL=%d", index, count)
	}
	return corpus.Shard{Index: index % count, Count: count}, nil
}
