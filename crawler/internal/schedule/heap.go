package schedule

// slotHeap orders hosts by when they are due, for container/heap.
type slotHeap[H any] []*slot[H]

func (q slotHeap[H]) Len() int           { return len(q) }
func (q slotHeap[H]) Less(i, j int) bool { return q[i].at.Before(q[j].at) }

func (q slotHeap[H]) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].index, q[j].index = i, j
}

func (q *slotHeap[H]) Push(x any) {
	h := x.(*slot[H])
	h.index = len(*q)
	*q = append(*q, h)
}

func (q *slotHeap[H]) Pop() any {
	last := len(*q) - 1
	h := (*q)[last]
	h.index = -1
	(*q)[last] = nil
	*q = (*q)[:last]
	return h
}
