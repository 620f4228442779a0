package corpus_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

func TestNamesStayInTheFolder(t *testing.T) {
	parent := t.TempDir()
	s := corpus.Store{Dir: filepath.Join(parent, "corpus")}
	for _, id := range []string{"", "..", "../out", ".lock", "a/b", "a\x1b[2J"} {
		if _, err := s.Add(finding(id, "x")); err == nil || s.Remove(id) == nil {
			t.Errorf("%q was taken for an ID", id)
		}
	}
	for _, name := range []string{"first", "/../../../out", "\x1b[2J", strings.Repeat("long", 100)} {
		add(t, s, variant(name))
	}
	if got := group(t, s).Variants; len(got) != 3 {
		t.Errorf("got %q", got)
	}
	if entries, _ := os.ReadDir(parent); len(entries) != 1 {
		t.Errorf("beside the corpus: %v", entries)
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	s, outside := corpus.Store{Dir: t.TempDir()}, corpus.Store{Dir: t.TempDir()}
	add(t, outside, finding("far", "private"))
	add(t, s, finding("abc", "x"))
	must(t, os.Symlink(outside.Path("far"), filepath.Join(s.Dir, "abc", corpus.ConfigName)))
	must(t, os.Symlink(filepath.Join(outside.Dir, "far"), filepath.Join(s.Dir, "far")))
	if _, err := s.Whole("abc"); err == nil {
		t.Error("read through a link")
	}
	if _, err := s.Add(finding("far", "x")); err == nil {
		t.Error("wrote through a link")
	}
	s = corpus.Store{Dir: t.TempDir()}
	must(t, os.Symlink(filepath.Join(outside.Dir, "made"), filepath.Join(s.Dir, ".lock")))
	if s.Create() == nil || outside.Has("made") {
		t.Error("locked through a link")
	}
}

func TestControlCharactersAreNotRead(t *testing.T) {
	s := corpus.Store{Dir: t.TempDir()}
	f := finding("abc", "a\x1b\u009b\xff\tb\r\n")
	f.Shape = "\x1b\b\r\u009b\u202e\\u001b\n"
	add(t, s, f)
	if f = group(t, s); f.Reduced != "a\ufffd\ufffd\ufffd\tb\n" || f.Shape != strings.Repeat("\ufffd", 5)+"\\u001b\n" {
		t.Errorf("got %q and %q", f.Reduced, f.Shape)
	}
	must(t, os.Mkdir(filepath.Join(s.Dir, "\x1b[2J"), 0o777))
	if c, _ := s.List(); len(c.PassedOver) != 1 || strings.Contains(fmt.Sprint(c.PassedOver), "\x1b") {
		t.Errorf("got %q", c.PassedOver)
	}
}
