package report_test

import (
	"context"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/report"
)

const loopTest = `[require]
GLSL >= 1.10

[vertex shader passthrough]

[fragment shader]
#version 110

void main()
{
	for (int i = 0; i < 2; i++) {
		gl_FragColor = vec4(i);
	}
}

[test]
draw rect -1 -1 2 2
`

func finding(id, target string) *corpus.Finding {
	return &corpus.Finding{
		ID: id, Kind: corpus.WrongResult, Count: 1, Shape: "a for loop", Compiler: corpus.Compiler{Target: target},
		Files: corpus.Files{Original: loopTest, Reduced: loopTest},
	}
}

func storeWith(t *testing.T, findings ...*corpus.Finding) corpus.Store {
	t.Helper()
	s := corpus.Store{Dir: t.TempDir()}
	for _, f := range findings {
		_, err := s.Add(f)
		must(t, err)
	}
	return s
}

func render(t *testing.T, format func(context.Context, corpus.Store, corpus.Contents) (string, error), s corpus.Store) string {
	t.Helper()
	contents, err := s.List()
	must(t, err)
	text, err := format(t.Context(), s, contents)
	must(t, err)
	return text
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			t.Fatalf("%q is missing or out of order", part)
		}
	}
}

type outcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type suite struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
	Cases    []struct {
		Class   string   `xml:"classname,attr"`
		Failure *outcome `xml:"failure"`
		Skipped *outcome `xml:"skipped"`
	} `xml:"testcase"`
}

func junitOf(t *testing.T, s corpus.Store) suite {
	t.Helper()
	var root struct {
		Suite suite `xml:"testsuite"`
	}
	must(t, xml.Unmarshal([]byte(render(t, report.JUnit, s)), &root))
	return root.Suite
}

func TestEachTargetHasItsOwnComparison(t *testing.T) {
	driver, builtin, optimiser := finding("a", "gl"), finding("b", "builtin:x"), finding("c", "spirv-opt")
	builtin.Transformed = strings.Replace(loopTest, "i < 2", "i < 3", 1)
	optimiser.Module, optimiser.Optimised, optimiser.Config = "OpLabel\nOpLoopMerge\n", "  OpLabel\n", "--ccp\n"
	driver.InputMap = &corpus.InputMap{Across: corpus.Axis{Name: "n", Values: []string{"0", "1", "2"}}, Rows: []string{".X"}}
	driver.Replays = []corpus.Replay{{Compiler: corpus.Compiler{Target: "gl:new"}}}
	wantInOrder(t, render(t, report.HTML, storeWith(t, driver, builtin, optimiser)),
		"A correct unrolling", "vec4(1", "gl:new", "replay passes", `href="#f-b"`, `href="#f-c"`, `<td class="p">·<td class="x">✕<td class="u">?`,
		"What builtin:x made", `<tr class="d"><td>5<td>`, "i &lt; 2", "i &lt; 3",
		`<tr><td>1<td>OpLabel<td>1<td>  OpLabel</tr><tr class="d"><td>2<td>OpLoopMerge<td class="e">`, "--ccp")
}

func TestShardsAreSummed(t *testing.T) {
	s := storeWith(t)
	for i, trips := range [][]corpus.Tally{{{Name: "10", Loops: 4}, {Name: "varying", Loops: 1}}, {{Name: "2", Loops: 3}, {Name: "10", Loops: 2}}} {
		must(t, s.NoteRuns(corpus.Run{Shard: corpus.Shard{Index: i, Count: 3}, Seconds: 1, Cases: 21, Spread: corpus.Spread{Loops: 5, Trips: trips}}))
	}
	wantInOrder(t, render(t, report.HTML, s), "2 of 3", ">42<", "No findings", "<th>2<", "30.00%", "<th>10<", "60.00%", "<th>varying<")
}

func TestHugeShadersShowTheirDifferences(t *testing.T) {
	f, filler := finding("a", "builtin:x"), strings.Repeat("a++;\n", 20000)
	f.Reduced = filler + "before;\n" + strings.Repeat("x", 1<<20) + "\n" + filler
	f.Transformed = strings.Replace(f.Reduced, "before", "after", 1)
	s := storeWith(t, f)
	page := render(t, report.HTML, s)
	if wantInOrder(t, page, "lines left out", "<td>20001<td>before;<td>20001<td>after;", "lines left out"); len(page) > 50<<10 {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func TestFindingsPastTheBudgetGetALineEach(t *testing.T) {
	const findings = 30
	s := storeWith(t)
	for i := range findings {
		f := finding(fmt.Sprint(i), "builtin:x")
		f.Reduced, f.Transformed = strings.Repeat(strings.Repeat("<", 300)+"\n", 150), "x"
		_, err := s.Add(f)
		must(t, err)
	}
	page := render(t, report.HTML, s)
	if wantInOrder(t, page, "have a line each", "finding brief"); strings.Count(page, ` id="f-`) != findings || len(page) > 7<<20 {
		t.Errorf("%d findings in %d bytes", strings.Count(page, ` id="f-`), len(page))
	}
}

func TestTextStaysText(t *testing.T) {
	const markup = `</script></pre>]]><img src=x>"&`
	const text = markup + "\x00\x1b\xff\uffff"
	f, known := finding("a<img>", text), finding("b", "gl")
	f.Shape, f.Actual, f.TargetVersion, f.Blamed, f.Command, f.Config = text, text, text, text, text, text
	f.Reduced, f.Transformed, f.Variants = strings.Replace(loopTest, "i++", text, 1), text, map[string]string{text: text}
	f.InputMap = &corpus.InputMap{Across: corpus.Axis{Name: text, Values: []string{text}}, Rows: []string{text}}
	known.Known = "javascript:alert(1)"
	s := storeWith(t, f, known)

	page := render(t, report.HTML, s)
	for _, bad := range []string{"</script", "<img", "\x00", "\x1b", `="javascript`} {
		if strings.Contains(page, bad) || !utf8.ValidString(page) {
			t.Errorf("the page has %q, or is not UTF-8", bad)
		}
	}
	wantInOrder(t, page, "&lt;/script&gt;", "<em>javascript:alert(1)</em>")
	wantInOrder(t, junitOf(t, s).Cases[0].Failure.Text, "i < 2; "+markup)
}

func TestJUnit(t *testing.T) {
	if got := junitOf(t, storeWith(t)); got.Tests != 1 || got.Failures+got.Skipped != 0 {
		t.Errorf("an empty corpus gave %+v", got)
	}
	known := finding("b", "vulkan")
	known.Known = "https://example.org/7"
	s := storeWith(t, finding("a", "gl"), known)
	for _, target := range []string{"gl", "vulkan"} {
		must(t, s.NoteRuns(corpus.Run{Compiler: corpus.Compiler{Target: target}, Started: time.Now(), Seconds: 1}))
	}
	must(t, s.NoteRuns(corpus.Run{Compiler: corpus.Compiler{Target: "killed"}}))
	got := junitOf(t, s)
	if got.Tests != 4 || got.Failures != 1 || got.Skipped != 2 {
		t.Fatalf("got %+v", got)
	}
	wantInOrder(t, got.Cases[0].Failure.Text, "gl_FragColor")
	wantInOrder(t, got.Cases[1].Skipped.Message, known.Known)
	if c := got.Cases[2]; c.Class != "vulkan" || c.Failure != nil || c.Skipped != nil {
		t.Errorf("the clean run gave %+v", c)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
