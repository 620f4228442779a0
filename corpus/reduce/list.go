package reduce

import "slices"

// List returns a sublist of items that keep still accepts. It tries to remove
// everything, then halves, quarters and so on down to single items. It goes from
// the back, as later items tend to depend on earlier ones.
func List[T any](items []T, keep func([]T) bool) []T {
	for chunk := len(items); chunk > 0 && len(items) > 0; chunk = min(chunk-1, (chunk+1)/2) {
		for end := len(items); end > 0; end -= chunk {
			if shorter := slices.Concat(items[:max(end-chunk, 0)], items[end:]); keep(shorter) {
				items = shorter
			}
		}
	}
	return items
}
