package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
)

// progress shows a campaign on standard error: a bar on a terminal, and
// otherwise a line now and then, for the log of a nightly run.
type progress struct {
	config campaign.Config
	bar    *progressbar.ProgressBar // nil unless on a terminal
}

const (
	barSteps    = 1000
	barInterval = 200 * time.Millisecond
	// A log gets its first line soon, and later ones ever more rarely.
	firstLogInterval = 2 * time.Second
	lastLogInterval  = time.Minute
)

func newProgress(config campaign.Config) *progress {
	p := &progress{config: config}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish(), progressbar.OptionShowDescriptionAtLineEnd())
	}
	return p
}

func (p *progress) found(g campaign.Group) {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	fmt.Fprintf(os.Stderr, "%.1f s: %s %s\n", g.Seconds, g.Kind, g.Path)
}

// follow shows the summary until the function that it returns is called.
func (p *progress) follow(summary func() campaign.Summary) (stop func()) {
	done := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() {
		for interval := firstLogInterval; ; interval = min(2*interval, lastLogInterval) {
			if p.bar != nil {
				interval = barInterval
			}
			select {
			case <-done:
				return
			case <-time.After(interval):
				p.show(summary())
			}
		}
	})
	return func() {
		close(done)
		if showing.Wait(); p.bar != nil {
			_ = p.bar.Finish()
		}
	}
}

func (p *progress) show(s campaign.Summary) {
	text := fmt.Sprintf("%d cases, %.0f loops/s, %s", s.Cases, float64(s.Loops)/s.Seconds, countOf(len(s.Findings), "finding"))
	if p.bar == nil {
		fmt.Fprintf(os.Stderr, "%.0f s: %s\n", s.Seconds, text)
		return
	}
	var fraction float64
	if p.config.Time > 0 {
		fraction = s.Seconds / p.config.Time.Seconds()
	}
	if p.config.Cases > 0 {
		fraction = max(fraction, float64(s.Cases*max(p.config.Shard.Count, 1))/float64(p.config.Cases))
	}
	p.bar.Describe(text)
	_ = p.bar.Set(min(int(fraction*barSteps), barSteps-1))
}
