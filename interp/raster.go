package interp

import (
	"image"
	"math"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// ambiguous is the tolerance of a pixel whose centre is so near an edge that
// drivers may differ on which triangle covers it.
var ambiguous = [4]float32{shader.Unchecked, shader.Unchecked, shader.Unchecked, shader.Unchecked}

const (
	// edgeMargin is how finely GL promises to place a vertex, in pixels.
	edgeMargin = 1.0 / 16
	// interpolationError is what we allow a driver, as a share of the largest corner.
	interpolationError = 0x1p-10
)

// triangle holds its corners with the one that gives flat values last.
type triangle struct {
	corners   [3]*vertex
	twiceArea float64
	heights   [3]float64 // of each corner above the opposite edge
}

func newTriangle(corners ...*vertex) *triangle {
	t := &triangle{corners: [3]*vertex(corners)}
	t.twiceArea = t.twiceAreaTo(0, corners[0].x, corners[0].y)
	for i := range t.heights {
		a, b := corners[(i+1)%3], corners[(i+2)%3]
		t.heights[i] = math.Abs(t.twiceArea) / math.Hypot(b.x-a.x, b.y-a.y)
	}
	return t
}

// twiceAreaTo measures the triangle that has a point in place of corner i.
func (t *triangle) twiceAreaTo(i int, x, y float64) float64 {
	a, b := t.corners[(i+1)%3], t.corners[(i+2)%3]
	return (b.x-a.x)*(y-a.y) - (b.y-a.y)*(x-a.x)
}

// weights returns the barycentric weights of a point, and how far inside the
// nearest edge it is.
func (t *triangle) weights(x, y float64) (weights [3]float64, depth float64) {
	for i := range weights {
		weights[i] = t.twiceAreaTo(i, x, y) / t.twiceArea
		if inside := weights[i] * t.heights[i]; i == 0 || inside < depth {
			depth = inside
		}
	}
	return weights, depth
}

func (dr *drawing) rasterise(corners [4]vertex) *Stop {
	triangles := slices.DeleteFunc([]*triangle{newTriangle(&corners[0], &corners[1], &corners[2]), newTriangle(&corners[2], &corners[1], &corners[3])},
		func(t *triangle) bool { return t.twiceArea == 0 })
	if len(triangles) == 0 {
		return nil
	}
	alike := !slices.ContainsFunc(corners[1:], func(v vertex) bool { return !slices.Equal(v.values, corners[0].values) })
	everywhereAlike := alike && dr.position == nil && dr.facing == nil
	surface, area := dr.test.Surface.Bounds(), boundingBox(corners).Intersect(dr.test.Surface.Bounds())
	if dr.options.Portable && !everywhereAlike && !area.Empty() {
		area = image.Rectangle{Min: area.Min.Div(helperBlock).Mul(helperBlock), Max: area.Max.Add(image.Pt(helperBlock-1, helperBlock-1)).Div(helperBlock).Mul(helperBlock)}
	}
	if left, right, bottom, top := corners[0].x, corners[3].x, corners[0].y, corners[3].y; everywhereAlike &&
		corners[1].x == right && corners[1].y == bottom && corners[2].x == left && corners[2].y == top &&
		(!dr.options.Portable || left <= 0 && bottom <= 0 && right >= float64(surface.Dx()) && top >= float64(surface.Dy())) {
		dr.interpolate(triangles[0], [3]float64{0, 0, 1}, image.Point{})
		return dr.shade(area)
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if stop := dr.pixel(triangles, image.Pt(x, y), alike); stop != nil {
				return stop
			}
		}
	}
	return nil
}

// boundingBox returns the pixels whose centres lie between the corners.
func boundingBox(corners [4]vertex) image.Rectangle {
	const far = 1 << 20
	edge := func(at float64) int { return int(math.Ceil(max(-far, min(far, at)) - 0.5)) }
	box := image.Rectangle{Min: image.Pt(far, far), Max: image.Pt(-far, -far)}
	for _, v := range corners {
		box.Min, box.Max = image.Pt(min(box.Min.X, edge(v.x)), min(box.Min.Y, edge(v.y))), image.Pt(max(box.Max.X, edge(v.x)), max(box.Max.Y, edge(v.y)))
	}
	return box
}

func (dr *drawing) pixel(triangles []*triangle, at image.Point, trianglesAlike bool) *Stop {
	best := triangles[0]
	var weights [3]float64
	depth, near := math.Inf(-1), 0
	for _, t := range triangles {
		w, d := t.weights(float64(at.X)+0.5, float64(at.Y)+0.5)
		if d > depth {
			best, weights, depth = t, w, d
		}
		if d > -edgeMargin {
			near++
		}
	}
	const roundoff = 1e-9
	area := image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))}.Intersect(dr.test.Surface.Bounds())
	if depth < -roundoff && !dr.options.Portable {
		return nil
	}
	dr.interpolate(best, weights, at)
	if depth < -roundoff {
		if near > 0 {
			dr.fill(area, Reading{Tolerance: ambiguous})
		}
		return dr.shade(image.Rectangle{})
	}
	stop := dr.shade(area)
	isFlat := func(l link) bool { return l.flat }
	if dr.options.Portable && depth < edgeMargin && (near < 2 || !trianglesAlike && slices.ContainsFunc(dr.links, isFlat)) {
		dr.fill(area, Reading{Tolerance: ambiguous})
	}
	return stop
}

// interpolate sets the fragment's inputs for a point of a triangle.
func (dr *drawing) interpolate(t *triangle, weights [3]float64, at image.Point) {
	var z, w float64
	for i, v := range t.corners {
		z, w = z+weights[i]*v.z, w+weights[i]*v.w
	}
	if dr.position != nil {
		for c, value := range [4]float64{float64(at.X) + 0.5, float64(at.Y) + 0.5, z, w} {
			dr.fragment.setInexact(dr.position.base+reg(c), cell(scalar.FromFloat(float32(value))), float64(c/2)*interpolationError)
		}
	}
	if dr.facing != nil {
		dr.fragment.set(dr.facing.base, scalar.FromBool(t.twiceArea > 0))
	}
	for n, l := range dr.links {
		last := t.corners[2].values[n]
		if l.flat {
			dr.fragment.setInexact(l.to, last.value, last.drift)
			continue
		}
		// Going by differences from one corner keeps a constant exact.
		value, marks, drift := wide(last.value.bits()), cell(0), 0.0
		for i, v := range t.corners {
			corner := v.values[n]
			if corner.value.bits() != last.value.bits() {
				value += weights[i] * v.w / w * (wide(corner.value.bits()) - wide(last.value.bits()))
			}
			marks |= corner.value & allMarks
			drift = max(drift, corner.drift+math.Abs(wide(corner.value.bits()))*interpolationError)
		}
		dr.fragment.setInexact(l.to, cell(scalar.FromFloat(float32(value)))|marks, drift)
	}
}
