package report

import (
	"cmp"
	"context"
	"embed"
	"html/template"
	"regexp"
	"strings"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/internal/version"
)

//go:embed page.html page.css
var pageFiles embed.FS

func pageTemplates() (*template.Template, error) {
	return template.New("page.html").Funcs(template.FuncMap{
		"clip": clip, "join": strings.Join, "isLink": regexp.MustCompile(`^https?://\S+$`).MatchString,
		"when": func(t time.Time) string {
			if t.IsZero() {
				return ""
			}
			return t.UTC().Format("2006-01-02 15:04 UTC")
		},
	}).ParseFS(pageFiles, "*")
}

// openAtFirst is how many findings need no click.
const openAtFirst = 3

type page struct {
	Dir, Version string
	Sections     [corpus.Known + 1]section
	Efforts      []effort
	Charts       []chart
	PassedOver   []error
	Brief        int // findings that there was no room to detail
}

type section struct {
	Status  corpus.Status
	Entries []entry
}

type entry struct {
	*corpus.Finding
	Open    bool
	Details template.HTML
}

type details struct {
	*corpus.Finding
	forms
	Facts     []listing
	Picture   *picture
	Sightings []sighting
}

// HTML returns one page that needs no other file and runs no script.
func HTML(ctx context.Context, store corpus.Store, c corpus.Contents) (string, error) {
	templates, templateErr := pageTemplates()
	unroller, err := target.Open(ctx, target.Default, target.Options{})
	if err = cmp.Or(err, templateErr); err != nil {
		return "", err
	}
	defer unroller.Close()

	p := page{Dir: store.Dir, Version: version.String(), Efforts: effortsIn(c.Runs), Charts: chartsOf(c.Runs), PassedOver: c.PassedOver}
	for status := range p.Sections {
		p.Sections[status].Status = corpus.Status(status)
	}
	alike, spent := lookalikesIn(c.Findings), 0
	for i, record := range c.Findings {
		e := entry{Finding: record, Open: i < openAtFirst && record.Known == ""}
		if spent > mostDetailBytes {
			p.Brief++
		} else if f, err := store.Whole(record.ID); err != nil {
			p.PassedOver = append(p.PassedOver, err)
		} else {
			var b strings.Builder
			d := details{f, formsOf(f, unroller.(*target.Builtin)), factsOf(f), pictureOf(f.InputMap), alike.sightings(f)}
			if err := cmp.Or(templates.ExecuteTemplate(&b, "details", d), ctx.Err()); err != nil {
				return "", err
			}
			e.Details = template.HTML(b.String()) // The template has escaped it.
		}
		spent += len(e.Details)
		s := &p.Sections[c.StatusOf(record)]
		s.Entries = append(s.Entries, e)
	}
	var b strings.Builder
	err = templates.Execute(&b, p)
	return corpus.Printable(b.String()), err
}

func factsOf(f *corpus.Finding) []listing {
	return []listing{
		{"Input", cmp.Or(strings.Join(f.Input, "\n"), "all zero")}, {"Expected", f.Expected}, {"Actual", f.Actual}, {"They part", f.Parting},
		{"Control", f.Control}, {"Target's notes", strings.Join(f.Notes, "\n")}, {"Passes", strings.Join(f.Passes, " ")}, {"Blamed pass", f.Blamed},
		{"Command", f.Command}, {"From", f.Origin}, {"unrollfuzz", f.ToolVersion},
	}
}
