package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// generated is a week-long crawl of any number of hosts, whose pages are made as they are read.
type generated struct {
	storage.Reader
	hosts []storage.Host
	sum   storage.Summary
}

func generate(n int) *generated {
	g := &generated{}
	words := strings.Fields("atlas harbour meadow lantern orchard quarry archive almanac compass kiln tide")
	for i := range n {
		stored := 1 + 40000/(i+4)
		h := storage.Host{Name: fmt.Sprintf("%s.%s-%s%d.example", []string{"www", "docs", "blog"}[i%3], words[i%11], words[(i/11+i+3)%11], i/100+1)}
		h.Counts = storage.Counts{Stored: stored, Refused: stored * (i % 7) / 12, Failed: stored * (i % 5) / 60, Blocked: stored * (i % 3) / 70, Skipped: stored / 9, Queued: stored * (i % 4) / 9, TextBytes: int64(stored * (3000 + i*977%5000))}
		if i%400 == 9 {
			h.Problem = "robots.txt answered 503; set aside for 30 minutes"
		}
		g.hosts = append(g.hosts, h)
		g.sum.Add(h.Counts)
	}
	slices.SortFunc(g.hosts, func(a, b storage.Host) int { return strings.Compare(a.Name, b.Name) })
	r := g.sum.Refused
	g.sum.Refusals = map[policy.Signal]int{"robots.txt": r * 44 / 100, "ai-crawlers": r * 27 / 100, "content-signal": r * 14 / 100, "noai": r * 8 / 100, "tdmrep": r / 20, "mlnoindex": r / 40, "rsl": r / 90}
	g.sum.Run = storage.Run{First: noon, Latest: noon.Add(168 * time.Hour), UserAgent: "heedbot/1.0 (+data-team@example.org)", Disabled: []policy.Signal{"nosnippet"}}
	return g
}

func (g *generated) Summary() (storage.Summary, error) { return g.sum, nil }

func (g *generated) find(name string) (int, bool) {
	return slices.BinarySearchFunc(g.hosts, name, func(h storage.Host, name string) int { return strings.Compare(h.Name, name) })
}

func (g *generated) HostsAfter(name string) ([]storage.Host, error) {
	i, found := g.find(name)
	if found {
		i++
	}
	return g.hosts[i:min(i+256, len(g.hosts))], nil
}

func (g *generated) PagesAfter(url string) (pages []storage.Page, err error) {
	name, path, _ := strings.Cut(url[strings.Index(url, "/")+1:], "/notes/")
	i, _ := g.find(strings.TrimPrefix(name, "/"))
	n := 0
	_, _ = fmt.Sscan(path, &n) // a bare host starts at its first page
	for ; i < len(g.hosts); i, n = i+1, 0 {
		for h := g.hosts[i]; n < h.Failed+h.Blocked+h.Stored; n++ {
			p := storage.Page{URL: fmt.Sprintf("https://%s/notes/%d", h.Name, n+1), Outcome: storage.Stored}
			if n < h.Failed {
				p.Outcome = storage.Failed
				p.Detail = []string{"404 Not Found", "no answer within 30s", "502 Bad Gateway"}[n%3]
			} else if n < h.Failed+h.Blocked {
				p.Outcome = storage.Blocked
				p.Status = 403
			}
			pages = append(pages, p)
			if len(pages) == 256 {
				return pages, nil
			}
		}
	}
	return pages, nil
}

func (g *generated) Timeline() (ticks []storage.Tick, err error) {
	for hour := range 169 {
		x := float64(hour) / 168
		part := func(n int) int { return int(float64(n) * (1.5*x - 0.5*x*x + math.Sin(14*math.Pi*x)/90)) }
		ticks = append(ticks, storage.Tick{At: noon.Add(time.Duration(hour) * time.Hour), Counts: storage.Counts{
			Stored: part(g.sum.Stored), Refused: part(g.sum.Refused), Failed: part(g.sum.Failed), Blocked: part(g.sum.Blocked), Skipped: part(g.sum.Skipped),
		}})
	}
	return ticks, nil
}

func (g *generated) DocumentsOf(urls []string) (docs []storage.Document, err error) {
	texts := [][2]string{
		{"Reading a tide table", "The harbour office prints the times of high and low water for every day of the year, and this is how to read them. "},
		{"Keeping an old orchard", "Most of the trees were planted before the war, and they should be pruned in the winter when the sap is down. "},
		{"Brot aus dem Holzofen", "Der Teig muss über Nacht ruhen, bevor er am Morgen in den heißen Ofen geschoben und langsam gebacken wird. "},
		{"Le sentier des douaniers", "Le chemin longe la côte pendant une dizaine de kilomètres avant de descendre vers le petit port de pêche. "},
		{"El huerto en primavera", "Cuando terminan las heladas es el momento de sembrar los tomates y de preparar la tierra para el verano. "},
		{"潮の満ち引き", "港では毎日、満潮と干潮の時刻を調べてから船を出すことになっています。"},
	}
	for _, url := range urls {
		n := 0
		for _, c := range url {
			n = (n*31 + int(c)) % 1000003
		}
		text := texts[[]int{0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5}[n%17]]
		license := []string{"CC-BY-4.0", "CC-BY-4.0", "CC-BY-4.0", "CC-BY-SA-4.0", "CC-BY-SA-4.0", "CC0-1.0", "MIT", ""}[min(n%19, 7)]
		docs = append(docs, storage.Document{Document: policy.Document{URL: url, Title: text[0], Text: strings.Repeat(text[1], 10+n%40), License: license}})
	}
	return docs, nil
}
