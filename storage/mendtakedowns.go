package storage

// mendTakedowns puts in force each takedown of which either copy is left.
func (m *mender) mendTakedowns(tx *Tx) {
	copies := spares{tx.view}
	held := listTakedowns(tx.view, nil)
	_, m.done.Restored = splitTakedowns(tx.view, copies.takedowns())
	for _, t := range m.done.Restored {
		tx.bucket(takedownBucket).Put([]byte(t), settled)
	}
	found := len(held) + len(m.done.Restored)

	counted := copies.counted()
	hasCopies := m.from.edition.Format > 1 && !m.from.harmed[spareBucket]
	allFound := !m.from.harmed[takedownBucket] || hasCopies || counted >= 0 && found >= counted
	m.done.TakedownsLost = !allFound
}

// restoreTakedown finds a takedown that is no longer in force in the decision that it made. Lifting one marks those for a retry.
func (m *mender) restoreTakedown(tx *Tx, record *pageRecord) {
	if !record.wasTakenDown() || record.Retry || forgotten(tx.view, record.URL) != nil {
		return
	}
	t := Takedown(record.Reasons[0].Rule)
	if t.Covers(record.URL) {
		tx.bucket(takedownBucket).Put([]byte(t), settled)
		m.done.Restored = append(m.done.Restored, t)
	}
}
