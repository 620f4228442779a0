package report

import (
	"slices"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

// sighting is what is known of a bug on one compiler.
type sighting struct {
	corpus.Compiler
	Result string
	When   time.Time
	Other  string // the ID of a like finding, if that is the evidence
}

type likeness struct {
	kind          corpus.Kind
	shape, blamed string
}

func likenessOf(f *corpus.Finding) likeness { return likeness{f.Kind, f.Shape, f.Blamed} }

// lookalikes has the first finding on each compiler, for each likeness.
type lookalikes map[likeness][]*corpus.Finding

func lookalikesIn(findings []*corpus.Finding) lookalikes {
	all := lookalikes{}
	for _, f := range findings {
		key := likenessOf(f)
		if !slices.ContainsFunc(all[key], func(other *corpus.Finding) bool { return other.Is(f.Compiler) }) {
			all[key] = append(all[key], f)
		}
	}
	return all
}

func (l lookalikes) sightings(f *corpus.Finding) []sighting {
	seen := []sighting{{f.Compiler, "found here", f.FirstSeen, ""}}
	for _, r := range f.Replays {
		seen = append(seen, sighting{r.Compiler, "replay " + replayResult(r), r.When, ""})
	}
	for _, other := range l[likenessOf(f)] {
		if !other.Is(f.Compiler) {
			seen = append(seen, sighting{other.Compiler, "fails alike in", other.FirstSeen, other.ID})
		}
	}
	return seen
}
