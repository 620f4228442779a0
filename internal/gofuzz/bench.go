package gofuzz

import (
	"context"
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/report"
)

// bench is the target and the corpus, as one process has them open.
type bench struct {
	campaign.BytesWorker
	ledger *campaign.Ledger
	totals campaign.Totals
	// stored are the target's findings as they were at the start.
	stored []*corpus.Finding
}

// open writes nothing, as a plain "go test" must leave the source tree alone.
func (s settings) open(ctx context.Context) (*bench, error) {
	dir, err := filepath.Abs(s.corpus) // The user's shell is not in the package's folder.
	if err != nil {
		return nil, err
	}
	t, err := s.openTarget(ctx)
	if err != nil {
		return nil, err
	}
	store := corpus.Store{Dir: dir}
	b := &bench{BytesWorker: campaign.NewBytesWorker(t, &store), ledger: campaign.NewLedger(campaign.Config{Store: store})}
	if b.stored, err = b.findings(); err == nil {
		_, err = b.Recall(ctx, corpus.Contents{Findings: b.stored})
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return b, nil
}

// findings returns those of the target.
func (b *bench) findings() ([]*corpus.Finding, error) {
	contents, _ := b.Store.List() // If it cannot be read, it is new or writing fails next.
	compiler := b.Target.Info().Compiler()
	return slices.DeleteFunc(contents.Findings, func(f *corpus.Finding) bool { return !f.Is(compiler) }), contents.TooNew()
}

// judge files what data shows. It returns the finding in words, unless there is
// none or it is known.
func (b *bench) judge(ctx context.Context, data []byte) (string, error) {
	failure, err := b.Try(ctx, b.Batch(data), &b.totals)
	if ctx.Err() != nil {
		err = nil
	}
	if err != nil || failure == nil {
		return "", err
	}
	group, err := b.ledger.File(failure)
	if err == nil && group.Count == 1 { // The coordinator must see it, even if this process is killed.
		err = b.ledger.Flush()
	}
	if err != nil || group.Known != "" {
		return "", err
	}
	f, err := b.Store.Whole(group.ID)
	if err != nil {
		return "", err
	}
	return report.Text(f, group.Path) + b.nextStep(f), nil
}

func (b *bench) nextStep(f *corpus.Finding) string {
	words := []string{"unrollfuzz", "corpus", "show", f.ID}
	if f.Unfinished {
		words = append([]string{"unrollfuzz", "repro", f.ID}, f.Flags()...)
	}
	return "Next:     " + shellescape.QuoteCommand(append(words, "--corpus", b.Store.Dir))
}
