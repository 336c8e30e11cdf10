//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// An exportRun is one way to export a store.
type exportRun struct {
	name, heedbot string
	flags         []string
}

// export measures exports of two sizes. If another build is named, it makes the stores, and its default exports are measured too.
func (b bench) export(other string) {
	const hosts = 8
	out := filepath.Join(b.dir, "dataset")
	var runs []exportRun
	if other != "" {
		runs = append(runs, exportRun{"other, printed", other, nil}, exportRun{"other, --out", other, []string{"--out", out}})
	}
	runs = append(runs,
		exportRun{"printed", b.heedbot, nil},
		exportRun{"--out", b.heedbot, []string{"--out", out}},
		exportRun{"--out --mask", b.heedbot, []string{"--out", out, "--mask", "email,phone,ip,secret"}},
		exportRun{"--out --count-tokens", b.heedbot, []string{"--out", out, "--count-tokens"}},
	)
	maker := bench{dir: b.dir, heedbot: cmp.Or(other, b.heedbot)}
	for _, rows := range []int{8_000, 80_000} {
		data := fmt.Sprint("data", rows)
		maker.crawl(data, serve(hosts, distinctManuals(rows/hosts)), "delay: 0")
		c, _ := b.status(data)
		fmt.Printf("%d rows of %d bytes\n", c.Stored, c.TextBytes/int64(c.Stored))
		// The runs take turns, so that a slow spell of the machine falls on all alike.
		usages := make([][]usage, len(runs))
		for range rounds {
			for i, run := range runs {
				args := append([]string{"export", "--data", filepath.Join(b.dir, data)}, run.flags...)
				usages[i] = append(usages[i], measure(nil, run.heedbot, args...))
				check(os.RemoveAll(out))
			}
		}
		for i, run := range runs {
			medianOf(usages[i]).print(run.name, c.Stored)
		}
	}
}

// medianOf takes the median of memory apart from that of time, since the peak depends on when garbage is collected.
func medianOf(usages []usage) usage {
	middle := len(usages) / 2
	slices.SortFunc(usages, func(a, b usage) int { return cmp.Compare(a.cpu, b.cpu) })
	median := usages[middle]
	slices.SortFunc(usages, func(a, b usage) int { return cmp.Compare(a.mib, b.mib) })
	median.mib = usages[middle].mib
	return median
}
