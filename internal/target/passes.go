package target

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unrollfuzz/unrollfuzz/gen"
)

// loopPasses are what spirv-opt is fuzzed with by default. Unrolling by two
// hides some errors of the remainder, and the limits are low and high.
var loopPasses = []string{
	"--loop-unroll", "--loop-unroll-partial=2", "--loop-peeling", "--loop-unroll-partial=3", "--loop-unswitch", "-O",
	"--loop-invariant-code-motion", "--loop-unroll-partial=4", "--loop-fusion=100", "--loop-fission=2", "--loop-unroll-partial=7", "--loop-fission=8",
}

var passFlag = regexp.MustCompile(`^--[a-z][a-z0-9-]*(=[\w:.]+)?$`)

// ArePasses reports whether each word has the form of a pass of spirv-opt. A
// corpus may be someone else's, and must not put other words on a command line.
func ArePasses(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !passFlag.MatchString(word) })
}

// intoSSA is the pass without which the loop passes see no counter in glslang's output.
const intoSSA = "--ssa-rewrite"

// readPasses turns a user's list into single passes, so that each can be blamed.
func (tc *toolchain) readPasses(ctx context.Context, text string) ([]string, error) {
	words := splitPasses(text)
	if path, ok := strings.CutPrefix(strings.TrimSpace(text), "-Oconfig="); ok && exists(path) {
		words = []string{"-Oconfig=" + path} // which may hold spaces or commas
	}
	passes, err := tc.expand(ctx, words, true)
	if err != nil {
		return nil, err
	}
	first := slices.IndexFunc(passes, func(pass string) bool { return strings.HasPrefix(pass, "--loop-") })
	if first >= 0 && !slices.Contains(passes[:first], intoSSA) && !slices.Contains(passes[:first], "--eliminate-local-multi-store") {
		passes = slices.Insert(passes, first, intoSSA)
	}
	return passes, nil
}

func splitPasses(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

var configComment = regexp.MustCompile(`#[^\r\n]*`)

func (tc *toolchain) expand(ctx context.Context, words []string, mayNameConfig bool) (passes []string, err error) {
	for _, word := range words {
		more := []string{"--" + strings.TrimLeft(word, "-")}
		switch path, isConfig := strings.CutPrefix(word, "-Oconfig="); {
		case word == "-O" || word == "-Os":
			more, err = tc.recipe(ctx, word)
		case isConfig && mayNameConfig:
			var data []byte
			if data, err = os.ReadFile(path); err == nil {
				data, _, _ = transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
				more, err = tc.expand(ctx, splitPasses(configComment.ReplaceAllString(string(data), "")), false)
			}
		case !ArePasses(more):
			err = fmt.Errorf("%.80q is not a pass of spirv-opt", word)
		}
		if err != nil {
			return nil, err
		}
		passes = append(passes, more...)
	}
	return passes, nil
}

// recipe asks spirv-opt what -O or -Os stands for, as that differs between releases.
func (tc *toolchain) recipe(ctx context.Context, flag string) ([]string, error) {
	reply, err := tc.filter(ctx, []string{tc.opt, "--help"}, "", "", starting.limits(0, false))
	if err != nil {
		return nil, &Unavailable{fmt.Sprintf("cannot run %s: %v", tc.opt, err)}
	}
	listed := regexp.MustCompile(`(?s)\n +` + flag + `\s.*?code names:((?:\s*\t\S+)+)`).FindStringSubmatch(reply.Stdout)
	if listed == nil {
		return nil, &Unavailable{fmt.Sprintf("%s --help does not list the passes of %s; give them with --passes", tc.opt, flag)}
	}
	return tc.expand(ctx, strings.Fields(listed[1]), false)
}

func unrolls(passes []string) bool {
	return slices.ContainsFunc(passes, func(pass string) bool { return strings.HasPrefix(pass, "--loop-unroll") })
}

// suitUnroller keeps to what spirv-opt unrolls: a loop with no jump, whose test at
// the top orders an integer and a constant, and that adds a constant to it.
func suitUnroller(p *gen.Policy) {
	for _, f := range []gen.Feature{
		gen.FormDoWhile, gen.FormForever, gen.FormRunOnce, gen.FormEndless, gen.FormFlagged, gen.FormGated, gen.CounterFloat, gen.CounterLane,
		gen.StepZero, gen.StepMultiply, gen.StepDivide, gen.StepShiftLeft, gen.StepShiftRight, gen.StepReversed, gen.StepInBranches,
		gen.TripsNone, gen.BoundVaries, gen.StartVaries, gen.TestOffset, gen.TestConverted, gen.TestTwoCounters, gen.TestArithmetic,
		gen.StmtExit, gen.JumpContinue, gen.JumpReturn, gen.JumpDiscard, gen.WorkMoveCounter, gen.CallInout, gen.CallGlobal,
		gen.WithEqualityTest, gen.WithCompoundTest, gen.WithNegatedTest, gen.WithExtendedTest, gen.WithVaryingStep,
		gen.WithGlobalCounter, gen.WithTrailingBreak, gen.WithOperandsSwapped, gen.StmtSwitch,
	} {
		p.Weights[f] = 0
	}
	p.Weights[gen.StepInTest] /= 2 // It unrolls only some of these.
}
