package judge

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

var lastComponent = regexp.MustCompile(`^(.*)\.([xyzw]|[rgba])$`)

// parsePin reads "NAME=VALUE" for an observable shader. NAME is an input, or an
// element, member or component of one. One value stands for every component, and
// a sampler takes a colour.
func parsePin(s *shader.Shader, text string) (*shader.Set, error) {
	name, values, ok := strings.Cut(text, "=")
	if !ok {
		return nil, fmt.Errorf("--set %s: expected NAME=VALUE", text)
	}
	name = strings.TrimPrefix(strings.TrimSpace(name), "gl_")
	set, t := locateInput(s, name)
	if match := lastComponent.FindStringSubmatch(name); set == nil && match != nil {
		lane := strings.Index("xyzwrgba", match[2]) % 4
		if set, t = locateInput(s, match[1]); set == nil || !t.IsVector() || lane >= t.Rows {
			set = nil
		} else {
			set.Offset, t = set.Offset+lane, shader.Vector(t.Kind, 1)
		}
	}
	if set == nil {
		var inputs []string
		for _, d := range s.Globals {
			if d.Var.IsInput() {
				inputs = append(inputs, d.Var.Name)
			}
		}
		return nil, fmt.Errorf("--set %s: the shader has no input %s; it has %v, where a block goes by its own name", text, name, inputs)
	}
	words := strings.FieldsFunc(strings.TrimPrefix(strings.TrimSpace(values), t.Name), func(r rune) bool { return strings.ContainsRune(", ()", r) })
	if len(words) != 1 && len(words) != t.Size {
		return nil, fmt.Errorf("--set %s: %s is %s, so give 1 or %d values", text, name, t, t.Size)
	}
	for i := range t.Size {
		word := words[min(i, len(words)-1)]
		value, err := piglit.ParseValue(t.Kind, strings.NewReplacer("true", "1", "false", "0", "u", "").Replace(word))
		if err != nil {
			return nil, fmt.Errorf("--set %s: %s is not a value of type %s", text, word, shader.Vector(t.Kind, 1))
		}
		set.Values = append(set.Values, value)
	}
	return set, nil
}

// locateInput also knows a pasted fragment's variables by their own names.
func locateInput(s *shader.Shader, path string) (*shader.Set, *shader.Type) {
	t := &shader.Test{Stages: []*shader.Shader{s}}
	set, leaf := t.Locate(path)
	if set == nil {
		end := strings.IndexAny(path+".", "[.")
		set, leaf = t.Locate(path[:end] + shader.InputSuffix + path[end:])
	}
	if leaf == shader.Sampler2D {
		leaf = shader.Vec4
	}
	return set, leaf
}
