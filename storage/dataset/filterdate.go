package dataset

import "time"

const checkedWithinStep = "checked-within"

func checkedWithin(s *Selection) (*filter, error) {
	earliest := s.CheckedSince
	if earliest.IsZero() {
		return nil, nil
	}
	return &filter{
		name:  checkedWithinStep,
		about: "Keeps pages whose permission was confirmed since " + stamp(earliest),
		keeps: func(c *candidate) bool { return !c.Checked.Before(earliest) },
	}, nil
}

func since(s *Selection) (*filter, error) {
	earliest := s.Since
	if earliest.IsZero() {
		return nil, nil
	}
	return &filter{
		name:  "since",
		about: "Keeps texts that were first fetched since " + stamp(earliest),
		// It goes by the row's date, which has no fractions of a second.
		keeps: func(c *candidate) bool { return !c.Time.Truncate(time.Second).Before(earliest) },
	}, nil
}
