package limits

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

const (
	mostTrips = 1 << 18
	// Two loops over the array stay within llvmpipe's 65,535 trips, which are another row.
	mostElements = 1 << 14
	// A level can cost the reader several of its shader.MaxNesting.
	mostDepth = 256
	// A block of this many vectors is within the 16 KiB that OpenGL and Vulkan promise.
	mostCopied = 512

	// MaxTrips is an iteration limit that every family keeps within. Open the target with it.
	MaxTrips = mostTrips
)

// Families returns every family, in the order of the table.
func Families() []Family {
	families := []Family{{Name: "local array, fragment", Unit: "vectors", Most: mostElements, build: scaled(localArray, 1, shader.Fragment)}}
	for _, workgroup := range []int{1, 64, 1024} {
		families = append(families, Family{
			Name: fmt.Sprintf("local array, workgroup of %d", workgroup), Unit: "vectors", Most: mostElements,
			build: scaled(localArray, workgroup, shader.Compute),
		})
	}
	anyStage := func(name, unit string, most int, of func(int) kernel) Family {
		return Family{Name: name, Unit: unit, Most: most, build: scaled(of, 1, shader.Fragment, shader.Compute)}
	}
	return append(families,
		anyStage("nested ifs", "levels", mostDepth, nestedIfs),
		anyStage("nested loops", "levels", mostDepth, nestedLoops),
		anyStage("nested ifs with loops", "levels", mostDepth, nestedIfsWithLoops),
		anyStage("one loop", "trips", mostTrips, oneLoop),
		anyStage("struct copy", "vectors", mostCopied, structCopy),
		anyStage("uniform block copy", "vectors", mostCopied, blockCopy),
		Family{Name: "geometry OUT = OUT", Most: 1, build: aroundGeometry, geometry: geometryCopy},
	)
}

// fill gives every element of an array a value that no compiler can know.
func fill(array string, size int) string {
	return fmt.Sprintf("for (int i = 0; i < %d; i++) { sum = sum * 31 + i; %s[i] = sum + ivec4(0, 1, 2, 3) * n; }\n", size, array)
}

// checksum reads every element, from a place that only n gives, so the array must exist.
func checksum(array string, size int) string {
	return fmt.Sprintf(`for (int i = 0; i < %d; i++) {
		ivec4 v = %s[(i + n) %% %[1]d];
		sum = sum * 31 + v.x + 3 * v.y + 5 * v.z + 7 * v.w;
	}
	`, size, array)
}

func localArray(size int) kernel {
	return kernel{body: fmt.Sprintf("ivec4 a[%d];\n", size) + fill("a", size) + checksum("a", size), runs: []int{3}}
}

func bundle(size int) string {
	return fmt.Sprintf("struct Bundle { int head; ivec4 items[%d]; };\n", size)
}

// structCopy changes the original afterwards, so the copy cannot share its storage.
func structCopy(size int) kernel {
	body := "Bundle a; a.head = n;\n" + fill("a.items", size) +
		fmt.Sprintf("Bundle b = a; b = b; a.items[n %% %d] = ivec4(one); sum += b.head;\n", size) +
		checksum("a.items", size) + checksum("b.items", size)
	return kernel{globals: bundle(size), body: body, runs: []int{3}}
}

// blockCopy copies all that a block holds. GLSL gives the block itself no type.
func blockCopy(size int) kernel {
	k := kernel{
		version: 140,
		globals: bundle(size) + "layout(std140) uniform Block { Bundle whole; };",
		body:    fmt.Sprintf("Bundle b = whole; b.items[n %% %d] += one; sum += b.head;\n", size) + checksum("b.items", size),
		sets:    []shader.Command{set("whole", 0, 7)},
		runs:    []int{3},
	}
	for i := range size {
		k.sets = append(k.sets, set("whole", 1+4*i, 4*i, 4*i+1, 4*i+2, 4*i+3))
	}
	return k
}

// nest puts depth levels inside each other. In opening, # is the level, from 1.
// The runs give n the last two levels, one in the middle, and none.
func nest(depth int, opening string) kernel {
	var body strings.Builder
	for level := range depth {
		body.WriteString(strings.ReplaceAll(opening, "#", fmt.Sprint(level+1)) + "\nsum = sum * 31 + n;\n")
	}
	// Compilers turn a short if into a select, which would take levels away.
	body.WriteString(strings.Repeat("sum = (sum ^ (sum >> 7)) * 31 + n;\n", 8))
	body.WriteString(strings.Repeat("}\nsum = sum * 3 + 1;\n", depth))
	return kernel{body: body.String(), runs: slices.Compact([]int{depth, depth - 1, depth / 2, 0})}
}

func nestedIfs(depth int) kernel { return nest(depth, "if (n >= #) {") }

// nestedLoops makes two trips at level n and one at the others, or the work would double with each level.
func nestedLoops(depth int) kernel {
	return nest(depth, "for (int i# = 0; i# < one + int(n == #); i#++) {")
}

func nestedIfsWithLoops(depth int) kernel {
	return nest(depth, "if (n >= #) { for (int i = 0; i <= one; i++) sum = sum * 5 + i;")
}

// oneLoop takes its bound from a uniform, so only the run grows.
func oneLoop(trips int) kernel {
	return kernel{body: "for (int i = 0; i < n; i++) sum = sum * 31 + i + 1;", runs: []int{trips}}
}
