package memo

import "testing"

func TestWorkIsDoneAgainOnlyOnceDisplaced(t *testing.T) {
	table := New[int, int](1)
	calls := 0
	for _, key := range []int{2, 2, 2, 3, 2} {
		got := table.Get(key, func() int {
			calls++
			return key * key
		})
		if got != key*key {
			t.Errorf("%d: got %d", key, got)
		}
	}
	if calls != 3 {
		t.Errorf("the work was done %d times", calls)
	}
}
