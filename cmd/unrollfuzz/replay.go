package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/limits"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

func replayCommand() *cli.Command {
	return &cli.Command{
		Name:      "replay",
		Usage:     "say of each finding whether it is fixed or still failing",
		ArgsUsage: "[ID...]",
		Action:    replay,
		Flags: withDriverFlags(
			&cli.StringFlag{Name: "target", Usage: targetUsage, DefaultText: "the one that each was found on"},
			corpusFlag(), maxTripsFlag(), jsonFlag(),
		),
	}
}

type replayResult string

const (
	fixed        replayResult = "fixed"
	stillFailing replayResult = "still failing"
	notRun       replayResult = "not run"
)

type replayed struct {
	ID     string       `json:"id"`
	Result replayResult `json:"result"`
	Kind   corpus.Kind  `json:"kind,omitempty"` // of the failure now
	Why    string       `json:"why,omitempty"`  // it was not run
	Known  string       `json:"known,omitempty"`
}

func replay(c *cli.Context) error {
	ids, err := idsToReplay(c)
	if err != nil {
		return err
	}
	r := replayer{Context: c, store: storeOf(c)}
	defer r.close()
	all, status, ran := []replayed{}, exitClean, false
	for _, id := range ids {
		row, err := r.replay(id)
		if err != nil {
			return err
		}
		if all, ran = append(all, row), ran || row.Result != notRun; row.Result == stillFailing && (row.Known == "" || c.NArg() > 0) {
			status = exitFinding
		}
		if !c.Bool("json") {
			fmt.Println(row)
		}
	}
	if len(ids) > 0 && !ran {
		status = exitNoTarget
	}
	if c.Bool("json") {
		err = printJSON(map[string][]replayed{"findings": all})
	} else if len(ids) == 0 {
		fmt.Printf("No findings in %s.\n", r.store.Dir)
	}
	return cmp.Or[error](err, exitStatus(status))
}

func (r replayed) String() string {
	text := r.ID + "  " + string(r.Result)
	if detail := string(r.Kind) + r.Why; detail != "" {
		text += ": " + detail
	}
	if r.Known != "" {
		text += " (known)"
	}
	return text
}

func idsToReplay(c *cli.Context) (ids []string, err error) {
	for _, prefix := range c.Args().Slice() {
		f, err := storeOf(c).Get(prefix)
		if err != nil {
			return nil, err
		}
		ids = append(ids, f.ID)
	}
	if len(ids) > 0 {
		return ids, nil
	}
	contents, err := storeOf(c).List()
	if err = cmp.Or(err, contents.TooNew()); err != nil {
		return nil, err
	}
	warnPassedOver(contents.PassedOver)
	for _, f := range contents.Findings {
		ids = append(ids, f.ID)
	}
	return ids, nil
}

// replayer keeps a target open for as long as findings need the same one.
type replayer struct {
	*cli.Context
	store corpus.Store
	flags targetFlags
	on    target.Target
}

func (r *replayer) close() {
	if r.on != nil {
		r.on.Close()
		r.on = nil
	}
}

func (r *replayer) replay(id string) (replayed, error) {
	f, err := r.store.Whole(id)
	if err != nil {
		return replayed{ID: id, Result: notRun, Why: err.Error()}, nil
	}
	if f.Origin == limits.Origin { // It may be past what the target declares, or only slow.
		return replayed{ID: id, Result: notRun, Why: "measure it again with " + f.Command}, nil
	}
	flags, err := targetFor(r.Context, r.String("target"), f)
	if err != nil {
		return replayed{ID: id, Result: notRun, Why: err.Error()}, nil
	}
	if r.on == nil || flags != r.flags {
		r.close()
		on, err := flags.open(r.Context)
		if err != nil && (r.IsSet("target") || r.Err() != nil) {
			return replayed{}, err
		} else if err != nil {
			return replayed{ID: id, Result: notRun, Why: err.Error()}, nil
		}
		r.on, r.flags = on, flags
	}
	v, err := judge.Judge{Target: r.on, MaxTrips: r.Int("max-trips")}.Replay(r.Context.Context, f, passesOf(r.Context, f))
	if _, unavailable := errors.AsType[*target.Unavailable](err); unavailable || r.Err() != nil {
		return replayed{}, cmp.Or(r.Err(), err)
	} else if err != nil {
		return replayed{ID: id, Result: notRun, Why: err.Error()}, nil
	}
	r.record(id, v.Failed())
	if v.Failed() {
		return replayed{ID: id, Result: stillFailing, Kind: v.Kind, Known: f.Known}, nil
	}
	return replayed{ID: id, Result: fixed, Known: f.Known}, nil
}

func (r *replayer) record(id string, fails bool) {
	if r.IsSet("passes") { // To pass with other passes is no fix.
		return
	}
	noted := corpus.Replay{Compiler: r.on.Info().Compiler(), Fails: fails, When: corpus.Now()}
	if err := r.store.Update(id, func(f *corpus.Finding) { f.NoteReplay(noted) }); err != nil {
		fmt.Fprintln(os.Stderr, "unrollfuzz: the result is not recorded:", err)
	}
}
