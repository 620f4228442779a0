package judge

import (
	"context"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// mapReach is how far a map goes to each side of the value that failed.
const mapReach = 5

// inputMap runs the draw that failed over a grid of two of its scalar inputs. It
// returns nil if there are none, or if the target cannot say which draws fail.
func (j Judge) inputMap(ctx context.Context, v Verdict) *corpus.InputMap {
	if v.Kind != corpus.WrongResult && v.Kind != corpus.NonTermination {
		return nil
	}
	commands := upToProbe(v)
	draw := 0
	for i, c := range commands {
		if shader.Runs(c) {
			draw = i
		}
	}
	settings := slices.DeleteFunc(slices.Clone(commands[:draw]), func(c shader.Command) bool { return shader.Runs(c) || isProbe(c) })
	m := &corpus.InputMap{}
	var sweeps [2][]shader.Command
	for i, u := range scalarInputs(v.Test, len(sweeps)) {
		axis := [...]*corpus.Axis{&m.Across, &m.Down}[i]
		axis.Name = u.Name
		for _, value := range valuesAround(u, settings) {
			axis.Values = append(axis.Values, shader.Format(u.Type.Kind, value))
			sweeps[i] = append(sweeps[i], &shader.Set{Name: u.Name, Values: []scalar.Bits{value}})
		}
	}
	var cells []*shader.Test // nil where the shader cannot be judged
	for row := range max(len(sweeps[1]), 1) {
		for _, across := range sweeps[0] {
			down := sweeps[1][min(row, len(sweeps[1])):min(row+1, len(sweeps[1]))]
			cell, _ := interp.Expect(v.Test.WithCommands(slices.Concat(settings, down, []shader.Command{across}, commands[draw:])), j.Reference())
			cells = append(cells, cell)
		}
	}
	marks := j.judgeCells(ctx, v.Test, cells)
	if !slices.Contains(marks, corpus.CellFails) {
		return nil
	}
	for row := range slices.Chunk(marks, len(sweeps[0])) {
		m.Rows = append(m.Rows, string(row))
	}
	return m
}

func scalarInputs(t *shader.Test, most int) (inputs []*shader.Var) {
	for _, d := range t.Stages[0].Globals {
		if d.Var.Storage == shader.Uniform && d.Var.Type.IsScalar() && len(inputs) < most {
			inputs = append(inputs, d.Var)
		}
	}
	return inputs
}

func valuesAround(u *shader.Var, settings []shader.Command) (values []scalar.Bits) {
	kind, middle := u.Type.Kind, scalar.Bits(0)
	if kind == shader.KindBool {
		return []scalar.Bits{0, 1}
	}
	for _, c := range settings {
		if set, ok := c.(*shader.Set); ok && set.Name == u.Name {
			middle = set.Values[0]
		}
	}
	for step := -mapReach; step <= mapReach; step++ {
		value, _ := scalar.Eval(shader.OpAdd.Scalar(kind), middle, shader.Number(kind, step))
		if step == 0 {
			value = middle // which may be -0
		}
		values = append(values, value)
	}
	return slices.Compact(values)
}

// judgeCells runs all the cells in one compile, and if that stops short, each by
// itself where that is cheap.
func (j Judge) judgeCells(ctx context.Context, t *shader.Test, cells []*shader.Test) []corpus.Cell {
	all := t.WithCommands(nil)
	for _, cell := range cells {
		if cell != nil {
			all.Commands = append(all.Commands, cell.Commands...)
		}
	}
	if len(all.Commands) == 0 {
		return nil
	}
	together, err := j.Target.Run(ctx, all)
	if err != nil || together.Kind != "" && !j.Target.Info().Interpreted {
		return nil
	}
	marks := slices.Repeat([]corpus.Cell{corpus.CellUnjudged}, len(cells))
	for i, cell := range cells {
		if cell == nil {
			continue
		}
		result := together
		if together.Kind == "" {
			probes := len(cell.Commands) - slices.IndexFunc(cell.Commands, isProbe)
			result.Pixels, together.Pixels = together.Pixels[:probes], together.Pixels[probes:]
		} else if result, err = j.Target.Run(ctx, cell); err != nil {
			return nil
		}
		if marks[i] = corpus.CellPasses; j.compare(cell, result).Kind != "" {
			marks[i] = corpus.CellFails
		}
	}
	return marks
}
