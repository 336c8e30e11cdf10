package dataset

import "slices"

// Lapses returns what the earlier export in dir did, and this one would not: a step by its name,
// a mask as "mask email", a split as "split validation". It returns none if dir holds no dataset.
func (e *Export) Lapses(dir string) (lapses []string) {
	earlier, err := readManifest(dir)
	if err != nil {
		return nil
	}
	steps := e.pipeline.steps()
	for _, old := range earlier.Steps {
		isKept := slices.ContainsFunc(steps, func(s Step) bool { return s.Name == old.Name })
		if !isKept && old.Name != maskStep {
			lapses = append(lapses, old.Name)
		}
	}
	for _, kind := range earlier.Selection.Mask {
		if !slices.Contains(e.options.Mask, kind) {
			lapses = append(lapses, maskStep+" "+kind)
		}
	}
	for _, split := range earlier.Splits {
		if split.Name != trainSplit && !e.splits.has(split.Name) {
			lapses = append(lapses, "split "+split.Name)
		}
	}
	return lapses
}
