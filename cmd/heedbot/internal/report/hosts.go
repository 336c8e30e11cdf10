package report

import (
	"cmp"
	"slices"

	"github.com/heedbot/heedbot/crawler"

	"github.com/heedbot/heedbot/storage"
)

const maxHosts = 1000

type host struct {
	Name, Problem string
	storage.Counts
	retry bool
	store storage.Reader
}

func (h host) urls() int { return h.Decided() + h.Queued }

func readHosts(from []storage.Reader) (hosts []host, err error) {
	for _, r := range from {
		for h, err := range storage.Hosts(r) {
			if err != nil {
				return nil, err
			}
			// A host with no URLs has only served a site file.
			if h.Decided()+h.Queued > 0 {
				hosts = append(hosts, host{h.Name, h.Problem, h.Counts, h.Retry, r})
			}
		}
	}
	return hosts, nil
}

// eachPage visits the host's decisions until visit returns false.
func (h host) eachPage(visit func(storage.Page) bool) error {
	after := "http://" + h.Name
	for {
		pages, err := h.store.PagesAfter(after)
		if err != nil || len(pages) == 0 {
			return err
		}
		for _, p := range pages {
			if storage.HostOf(p.URL) != h.Name || !visit(p) {
				return nil
			}
		}
		after = pages[len(pages)-1].URL
	}
}

type domain struct {
	Name  string
	Bytes int64
}

// domains holds the top tenth, rounded up, of the registrable domains that gave any text.
type domains struct {
	Top   []domain
	Bytes int64 // of Top
	Of    int
}

func topDomains(hosts []host) domains {
	sizes := map[string]int64{}
	for _, h := range hosts {
		if h.TextBytes > 0 {
			sizes[crawler.DomainOf(h.Name)] += h.TextBytes
		}
	}
	all := make([]domain, 0, len(sizes))
	for name, bytes := range sizes {
		all = append(all, domain{name, bytes})
	}
	slices.SortFunc(all, func(a, b domain) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name)) })
	d := domains{Top: all[:(len(all)+9)/10], Of: len(all)}
	for _, top := range d.Top {
		d.Bytes += top.Bytes
	}
	return d
}

// Leading returns the few that are shown with their sizes.
func (d domains) Leading() []domain { return d.Top[:min(len(d.Top), 12)] }
