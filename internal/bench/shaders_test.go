package bench

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// faulty has a mistake that shaders of every size show.
const faulty = "builtin:step-before-test-ignored"

// testFile is a shader_test on disk.
type testFile struct {
	path, text string
	test       *shader.Test
}

func readText(b *testing.B, path string) string {
	text, err := os.ReadFile(path)
	check(b, err)
	return string(text)
}

func readTest(b *testing.B, path string) testFile {
	text := readText(b, path)
	test, err := piglit.Read(path, text)
	check(b, err)
	return testFile{path, text, test}
}

func (f testFile) fragment() *shader.Shader { return f.test.Stage(shader.Fragment) }

func (s size) policy() gen.Policy {
	p := gen.DefaultPolicy()
	if p.Portable = true; s == large {
		p.MaxLoops, p.MaxLoopDepth, p.MaxStatements = 64, 4, 16
	}
	return p
}

func (s size) genFlags() []string {
	p := s.policy()
	return []string{"--max-loops", fmt.Sprint(p.MaxLoops), "--max-loop-depth", fmt.Sprint(p.MaxLoopDepth), "--max-statements", fmt.Sprint(p.MaxStatements)}
}

func genArgs(dir string, count int, flags ...string) []string {
	return append([]string{"gen", "--seed", fmt.Sprint(seed()), "--count", fmt.Sprint(count), "--out", dir}, flags...)
}

// generate returns the paths of what "gen" writes.
func generate(b *testing.B, dir string, count int, flags ...string) []string {
	unrollfuzz(b, genArgs(dir, count, flags...), exitClean)
	return testsIn(b, dir)
}

func testsIn(b *testing.B, dir string) []string {
	paths, err := filepath.Glob(filepath.Join(dir, "*.shader_test"))
	check(b, err)
	return paths
}

func bytesIn(b *testing.B, path string) int {
	info, err := os.Stat(path)
	check(b, err)
	return int(info.Size())
}

var samples = map[size]testFile{}

// sample returns a generated test that fails on the faulty unroller. It takes the
// one nearest to a set length, so that runs with other seeds can be compared.
func sample(b *testing.B, s size) testFile {
	if file, ok := samples[s]; ok {
		return file
	}
	paths := generate(b, filepath.Join(scratch, "shaders", string(s)), 300, s.genFlags()...)
	distance := func(path string) float64 { return math.Abs(float64(bytesIn(b, path) - pick(s, 1000, 40_000))) }
	slices.SortFunc(paths, func(p, q string) int { return cmp.Compare(distance(p), distance(q)) })
	for _, path := range paths {
		if unrollfuzz(b, []string{"run", path, "--target", faulty}, exitClean, exitFinding).code == exitFinding {
			samples[s] = readTest(b, path)
			return samples[s]
		}
	}
	b.Fatalf("no %s shader fails on %s", s, faulty)
	return testFile{}
}
