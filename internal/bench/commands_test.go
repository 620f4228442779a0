package bench

import (
	"slices"
	"testing"
	"time"
)

// BenchmarkCommand times each command but fuzz through the binary. The row for
// --version is the cost of starting, which every other row includes.
func BenchmarkCommand(b *testing.B) {
	for _, name := range []string{"--version", "faults", "targets", "limits"} {
		b.Run(name, func(b *testing.B) {
			cpu := timeCommand(b, exitClean, func() []string {
				if name == "limits" {
					return []string{name, "--target", "builtin", "--corpus", b.TempDir()}
				}
				return []string{name}
			})
			b.ReportMetric(milliseconds(cpu), "CPU-ms")
		})
	}
	bothSizes(b, "gen", "bytes", timeGen)

	onShader(b, "run", exitClean, "run")
	onShader(b, "unroll", exitClean, "unroll")
	onShader(b, "repro-clean", exitClean, "repro")
	onShader(b, "repro", exitFinding, "repro", "--target", faulty)
	onShader(b, "reduce", exitFinding, "reduce", "--target", faulty)
	for _, format := range []string{"piglit", "glsl", "spvasm", "amber"} {
		onShader(b, "export-"+format, exitClean, "export", "--format", format)
	}

	onCorpus(b, "corpus-list", exitClean, "corpus", "list")
	onCorpus(b, "corpus-show", exitClean, "corpus", "show", findingID(0))
	onCorpus(b, "report-html", exitClean, "report", "--format", "html")
	onCorpus(b, "report-junit", exitClean, "report", "--format", "junit")
	bothSizes(b, "corpus-merge", "findings", timeMerge)
	// These change the corpus, so they come last.
	onCorpus(b, "corpus-replay", exitFinding, "corpus", "replay")
	onCorpus(b, "corpus-known", exitClean, "corpus", "known", findingID(0), "https://example.org/1")
}

// timeCommand returns the CPU time of one run.
func timeCommand(b *testing.B, code int, args func() []string) (cpu time.Duration) {
	binary(b)
	for b.Loop() {
		cpu += unrollfuzz(b, args(), code).cpu
	}
	return cpu / time.Duration(b.N)
}

func onShader(b *testing.B, name string, code int, args ...string) {
	bothSizes(b, name, "bytes", func(b *testing.B, s size) cost {
		file := sample(b, s)
		return cost{timeCommand(b, code, func() []string {
			b.Setenv("UNROLLFUZZ_CORPUS", b.TempDir()) // A stored finding would spare the next run its work.
			return slices.Concat(args, []string{file.path})
		}), len(file.text)}
	})
}

func onCorpus(b *testing.B, name string, code int, args ...string) {
	bothSizes(b, name, "findings", func(b *testing.B, s size) cost {
		all := slices.Concat(args, []string{"--corpus", corpusOf(b, s)})
		return cost{timeCommand(b, code, func() []string { return all }), s.findings()}
	})
}

func timeMerge(b *testing.B, s size) cost {
	from := corpusOf(b, s)
	return cost{timeCommand(b, exitClean, func() []string { return []string{"corpus", "merge", from, "--corpus", b.TempDir()} }), s.findings()}
}

func timeGen(b *testing.B, s size) (c cost) {
	dir := b.TempDir()
	c.cpu = timeCommand(b, exitClean, func() []string { return genArgs(dir, 100, s.genFlags()...) })
	for _, path := range testsIn(b, dir) {
		c.amount += bytesIn(b, path)
	}
	return c
}
