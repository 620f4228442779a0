package report

import (
	"context"
	"encoding/xml"
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Seconds  string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

// junitCase has a Name that is unique and the same each night: GitLab drops
// repeats, and follows a test's history by its name.
type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds float64       `xml:"time,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func (s *junitSuite) add(c junitCase) {
	switch s.Tests++; {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
	s.Cases = append(s.Cases, c)
}

// JUnit returns a failure for each finding that is not known, a skip for each
// that is, and a pass for each compiler whose run left nothing else.
func JUnit(ctx context.Context, store corpus.Store, c corpus.Contents) (string, error) {
	suite, spent := junitSuite{Name: "unrollfuzz"}, 0
	for _, f := range c.Findings {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		test := junitCase{Class: f.Name(), Name: f.ID + " " + string(f.Kind) + ": " + clipLine(oneLine(f.Shape)), File: store.Path(f.ID)}
		if f.Known != "" {
			test.Skipped = &junitOutcome{Message: "known: " + f.Known}
		} else {
			text := "See: unrollfuzz corpus show " + f.ID
			if spent < mostDetailBytes {
				text = failureText(store, f.ID)
			}
			spent += len(text)
			test.Failure = &junitOutcome{fmt.Sprintf("%s %s on %s", c.StatusOf(f), f.Kind, f.Name()), string(f.Kind), text}
		}
		suite.add(test)
	}
	for i, problem := range c.PassedOver {
		suite.add(junitCase{Class: "corpus", Name: fmt.Sprint("unreadable ", i+1), Error: &junitOutcome{Message: problem.Error(), Text: problem.Error()}})
	}
	var seconds float64
	for _, e := range effortsIn(c.Runs) {
		seconds += e.Seconds
		if slices.ContainsFunc(c.Findings, func(f *corpus.Finding) bool { return f.Known == "" && f.Is(e.Compiler) }) {
			continue
		}
		test := junitCase{Class: e.Name(), Name: "fuzzing " + e.Name(), Seconds: e.Seconds}
		if e.Ended == 0 {
			test.Skipped = &junitOutcome{Message: "the run did not end"}
		}
		suite.add(test)
	}
	if suite.Tests == 0 { // Jenkins takes an empty report for a broken build.
		suite.add(junitCase{Class: "corpus", Name: "no findings"})
	}
	suite.Seconds = fmt.Sprintf("%.3f", seconds)
	text, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	return xml.Header + string(text) + "\n", err
}

func failureText(store corpus.Store, id string) string {
	f, err := store.Whole(id)
	if err != nil {
		return err.Error()
	}
	return clip(Text(f, store.Path(id)))
}
