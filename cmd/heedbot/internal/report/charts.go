package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/storage"
)

const maxPoints = 120

type bar struct {
	Name, Share, Width string
	Count              int
}

// bars ranks counts, and folds those beyond limit into one.
func bars(counts map[string]int, limit, whole int) (list []bar) {
	for name, n := range counts {
		if n > 0 {
			list = append(list, bar{Name: name, Count: n})
		}
	}
	slices.SortFunc(list, func(a, b bar) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name)) })
	if len(list) > limit {
		rest := bar{Name: console.Count(len(list)-limit+1, "other")}
		for _, b := range list[limit-1:] {
			rest.Count += b.Count
		}
		list = append(list[:limit-1], rest)
	}
	for i, b := range list {
		list[i].Share = percent(b.Count, whole)
		list[i].Width = fmt.Sprintf("%.1f%%", max(0.5, 100*float64(b.Count)/float64(max(whole, b.Count))))
	}
	return list
}

// A tick holds the totals of all stores: stored, refused, failed or blocked, and the rest.
type tick struct {
	at     time.Time
	totals [4]int
}

// readTicks adds up the stores' timelines, in which a total holds until that store's next tick.
func readTicks(from []storage.Reader) ([]tick, error) {
	var changes []tick
	for _, r := range from {
		line, err := r.Timeline()
		if err != nil {
			return nil, err
		}
		var was storage.Counts
		for _, t := range line {
			stored := t.Stored - was.Stored
			refused := t.Refused - was.Refused
			failed := t.Failed + t.Blocked - was.Failed - was.Blocked
			changes = append(changes, tick{t.At, [4]int{stored, refused, failed, t.Decided() - was.Decided() - stored - refused - failed}})
			was = t.Counts
		}
	}
	slices.SortStableFunc(changes, func(a, b tick) int { return a.at.Compare(b.at) })
	for i := 1; i < len(changes); i++ {
		for k, n := range changes[i-1].totals {
			changes[i].totals[k] += n
		}
	}
	return changes, nil
}

type area struct{ Class, Points string }

type label struct{ At, Text, Anchor string }

// A timeline is a stacked area chart. Its points lie in a box of 1000 by 1000.
type timeline struct {
	Areas        []area
	Rules, Times []label
}

// plot returns nil if nothing has been decided.
func plot(ticks []tick) *timeline {
	most := 0
	for _, t := range ticks {
		most = max(most, t.totals[0]+t.totals[1]+t.totals[2]+t.totals[3])
	}
	if most == 0 {
		return nil
	}
	// A tick is named for the second in which it began, so even a lone one has a span.
	start := ticks[0].at
	span := ticks[len(ticks)-1].at.Sub(start) + time.Second
	step := roundStep(most)
	top := (most + step - 1) / step * step
	chart := &timeline{}
	for n := step; n <= top; n += step {
		chart.Rules = append(chart.Rules, label{At: fmt.Sprintf("%.1f%%", 100-100*float64(n)/float64(top)), Text: console.Number(n)})
	}
	layout := "2 Jan 15:04"
	if span < time.Hour {
		layout = time.TimeOnly
	}
	for i, anchor := range []string{"start", "middle", "end"} {
		if anchor != "middle" || span >= 4*time.Second {
			chart.Times = append(chart.Times, label{fmt.Sprint(50*i, "%"), start.Add(span / 2 * time.Duration(i)).UTC().Format(layout), anchor})
		}
	}
	var points [4]strings.Builder
	columns := min(maxPoints, int(span/time.Second))
	next := 0
	for column := 1; column <= columns; column++ {
		end := start.Add(span / time.Duration(columns) * time.Duration(column))
		for next < len(ticks) && ticks[next].at.Before(end) {
			next++
		}
		height := 0
		for k, n := range ticks[next-1].totals {
			height += n
			fmt.Fprintf(&points[k], " %d,%.0f", 1000*column/columns, 1000-1000*float64(height)/float64(top))
		}
	}
	for k, class := range slices.Backward([]string{"stored", "refused", "failed", "other"}) {
		chart.Areas = append(chart.Areas, area{class, "0,1000" + points[k].String() + " 1000,1000"})
	}
	return chart
}

// roundStep returns the least step of 1, 2 or 5 times a power of ten that reaches most in five steps.
func roundStep(most int) int {
	for power := 1; ; power *= 10 {
		for _, n := range []int{1, 2, 5} {
			if 5*n*power >= most {
				return n * power
			}
		}
	}
}
