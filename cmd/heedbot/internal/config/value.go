package config

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// form describes what a key accepts, as a schema would.
type form struct {
	kind        string // text, integer, boolean, duration, size, headers or seed
	list        bool
	choices     []string
	least, most int // of an integer
}

// value reads one kind of setting.
type value[V any] struct {
	form form
	read func(*node) (V, error)
}

func single[V any](f form, parse func(string) (V, error)) value[V] {
	return value[V]{f, func(n *node) (v V, err error) {
		if n.shape != scalar {
			return v, n.errorf("expected one value, found %s; check the indentation, or put the value in quotes", n.shape)
		}
		v, err = parse(strings.TrimSpace(n.text))
		if err != nil {
			return v, n.errorf("%v", err)
		}
		return v, nil
	}}
}

func listOf[V any](item value[V]) value[[]V] {
	f := item.form
	f.list = true
	return value[[]V]{f, func(n *node) ([]V, error) {
		var all []V
		for _, each := range n.list() {
			v, err := item.read(each)
			if err != nil {
				return nil, err
			}
			all = append(all, v)
		}
		return all, nil
	}}
}

// fatal makes each mistake in a value a fatal one.
func fatal[V any](v value[V]) value[V] {
	return value[V]{v.form, func(n *node) (V, error) {
		read, err := v.read(n)
		return read, asFatal(err)
	}}
}

// later keeps a list to be read once every other setting is known.
func later(kind string) value[[]*node] {
	return listOf(value[*node]{form{kind: kind}, func(n *node) (*node, error) { return n, nil }})
}

func oneOf[V ~string](choices ...V) value[V] {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	return single(form{kind: "text", choices: words}, func(s string) (V, error) {
		if word := strings.ToLower(s); slices.Contains(words, word) {
			return V(word), nil
		}
		if near := nearest(s, words); near != "" {
			return "", fmt.Errorf("unknown value %s; did you mean %q?", quote(s), near)
		}
		return "", fmt.Errorf("unknown value %s; use one of %s", quote(s), strings.Join(words, ", "))
	})
}

var boolean = single(form{kind: "boolean"}, func(s string) (bool, error) {
	switch strings.ToLower(s) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%s is neither true nor false; write one of them", quote(s))
})

var (
	count = integer(0, math.MaxInt)
	depth = integer(0, 65535)
	// thousands matches 10,000 and 10_000.
	thousands = regexp.MustCompile(`^\d{1,3}([,_]\d{3})+$`)
)

func integer(least, most int) value[int] {
	return single(form{kind: "integer", least: least, most: most}, func(s string) (int, error) {
		digits := s
		if thousands.MatchString(s) {
			digits = strings.NewReplacer(",", "", "_", "").Replace(s)
		}
		n, err := strconv.Atoi(strings.TrimSuffix(digits, ".0"))
		switch {
		case err == nil && least <= n && n <= most:
			return n, nil
		case most == math.MaxInt:
			return 0, fmt.Errorf("cannot be %s; write a whole number, %d or more", quote(s), least)
		}
		return 0, fmt.Errorf("cannot be %s; write a whole number from %d to %d", quote(s), least, most)
	})
}

const (
	day         = 24 * time.Hour
	maxDuration = 36500 * day
	maxPageSize = 1 << 30
)

// quantity matches a number and its unit at the start of a string.
var quantity = regexp.MustCompile(`^(\d+\.?\d*(?:e[-+]?\d+)?|\.\d+) *([a-zµ]*) *`)

var timeUnits = map[string]time.Duration{
	"ns": time.Nanosecond, "us": time.Microsecond, "µs": time.Microsecond, "ms": time.Millisecond,
	"s": time.Second, "sec": time.Second, "second": time.Second, "seconds": time.Second,
	"m": time.Minute, "min": time.Minute, "minute": time.Minute, "minutes": time.Minute,
	"h": time.Hour, "hour": time.Hour, "hours": time.Hour,
	"d": day, "day": day, "days": day,
}

func duration(least time.Duration) value[time.Duration] {
	return single(form{kind: "duration"}, func(s string) (time.Duration, error) {
		rest, negative := strings.CutPrefix(strings.ToLower(s), "-")
		total := 0.0
		for first := true; first || rest != ""; first = false {
			m := quantity.FindStringSubmatch(rest)
			var unit time.Duration
			if m != nil {
				rest = rest[len(m[0]):]
				unit = timeUnits[m[2]]
				if first && rest == "" && m[2] == "" {
					unit = time.Second
				}
			}
			if unit == 0 {
				return 0, fmt.Errorf("%s is not a duration; write it like 500ms, 2s, 10m, 12h or 7d", quote(s))
			}
			n, _ := strconv.ParseFloat(m[1], 64) // out of range gives +Inf, refused below
			total += math.Round(n * float64(unit))
		}
		if negative || total < float64(least) {
			return 0, fmt.Errorf("%s is too short; write %v or more", quote(s), least)
		}
		if total > float64(maxDuration) {
			return 0, fmt.Errorf("%s is too long; write %dd or less", quote(s), maxDuration/day)
		}
		return time.Duration(total), nil
	})
}

var sizeUnits = map[string]float64{
	"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
	"k": 1 << 10, "kib": 1 << 10, "m": 1 << 20, "mib": 1 << 20, "g": 1 << 30, "gib": 1 << 30,
}

var size = single(form{kind: "size"}, func(s string) (int64, error) {
	lower := strings.ToLower(s)
	m := quantity.FindStringSubmatch(lower)
	if m == nil || m[0] != lower || sizeUnits[m[2]] == 0 {
		return 0, fmt.Errorf("%s is not a size; write it like 500KiB or 10MiB", quote(s))
	}
	n, _ := strconv.ParseFloat(m[1], 64) // out of range gives +Inf, refused below
	n *= sizeUnits[m[2]]
	if n < 1 || n > maxPageSize {
		return 0, fmt.Errorf("%s is out of range; write a size from 1B to 1GiB", quote(s))
	}
	return int64(n), nil
})
