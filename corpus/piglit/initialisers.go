package piglit

import "github.com/unrollfuzz/unrollfuzz/shader"

// Initialisers returns commands that do what the initialisers of t's uniforms
// do. A uniform that moves into a block cannot keep its own.
func Initialisers(t *shader.Test) []shader.Command {
	var commands []shader.Command
	state := newUniformState(t)
	for _, s := range t.Stages {
		for _, d := range s.Globals {
			if d.Var.Storage != shader.Uniform || d.Init == nil {
				continue
			}
			for _, set := range state.settings(d.Var.Name) {
				commands = append(commands, set)
			}
		}
	}
	return commands
}
