package storage

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func link(path string) Task { return Task{URL: "http://h.test/" + path, Depth: 1, Class: ClassNew} }

func TestLinksAreVisitedInTheOrderFound(t *testing.T) {
	s := filled(t, 0)
	var found []string
	ok(t, s.Update(func(tx *Tx) {
		for _, n := range rand.New(rand.NewPCG(1, 1)).Perm(600) {
			found = append(found, fmt.Sprint(n))
			tx.Discover(link(fmt.Sprint(n)))
			tx.Discover(link(found[0]))
			tx.Discover(Task{URL: fmt.Sprintf("http://h%d.test/", n)})
		}
	}))
	if got, want := drain(t, s, &Cursor{Host: "h.test"}), strings.Join(found, " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNoKeyIsInsertedBeforeTheTransactionEnds(t *testing.T) {
	s := filled(t, 0)
	countKeys := func(v *view) (n int) {
		for _, k := range []*kind{seenBucket, queueBucket, sitemapBucket, listingBucket} {
			v.bucket(k).Each(nil, nil, func(_, _ []byte) bool { n++; return true })
		}
		return n
	}
	var during, after int
	ok(t, s.Update(func(tx *Tx) {
		tx.Discover(link("a?b"))
		tx.SaveSitemap(Sitemap{Origin: "http://h.test", URL: "http://h.test/map"})
		tx.List("http://h.test/a", Listing{Sitemap: "http://h.test/map", Action: "noindex"})
		during = countKeys(tx.view)
	}))
	ok(t, s.view(func(v *view) { after = countKeys(v) }))
	if during != 0 || after != 4 {
		t.Errorf("%d keys during the transaction and %d after, want 0 and 4", during, after)
	}
}

func TestVariantsAreCountedHoweverTheyAreCommitted(t *testing.T) {
	const variants = fewVariants + 2
	for split := range variants {
		s := filled(t, 0)
		for _, part := range [][2]int{{0, split}, {split, variants}} {
			ok(t, s.Update(func(tx *Tx) {
				tx.Discover(link("a?expunged"))
				tx.Expunge(link("a?expunged").URL)
				for n := part[0]; n < part[1]; n++ {
					if n == split+1 {
						tx.ExpectFewLinks()
					}
					tx.Discover(link(fmt.Sprint("a?", n)))
				}
			}))
		}
		ok(t, s.Update(func(tx *Tx) { tx.Discover(link("b")) }))
		got := strings.ReplaceAll(drain(t, s, &Cursor{Host: "h.test"}), "a?expunged ", "")
		if want := "a?0 a?1 a?2 a?3 b a?4 a?5"; got != want {
			t.Errorf("with a commit after %d: got %s, want %s", split, got, want)
		}
	}
}

func TestATransactionSeesItsOwnListings(t *testing.T) {
	const origin, url, sitemap = "http://h.test", "http://h.test/a", "http://h.test/map"
	ok(t, filled(t, 0).Update(func(tx *Tx) {
		tx.List(url, Listing{Origin: origin, Sitemap: sitemap, At: noon, Action: "noindex"})
		if got := tx.Listings(url); len(got) != 1 {
			t.Errorf("got %+v", got)
		}
		tx.SaveSitemap(Sitemap{Origin: origin, URL: sitemap, Read: noon.AddDate(0, 0, 1)})
		if got := tx.Listings(url); len(got) != 0 {
			t.Errorf("after a later reading, got %+v", got)
		}
	}))
}

// BenchmarkDiscover commits one page of links. The cost of a link should hardly depend on their number.
func BenchmarkDiscover(b *testing.B) {
	shapes := []struct{ name, format string }{
		{"paths", "http://h.test/%d"}, {"queries", "http://h.test/%d?a=b"}, {"hosts", "http://h%d.test/"},
	}
	for _, shape := range shapes {
		for _, links := range []int{2_000, 20_000, 200_000} {
			b.Run(fmt.Sprint(shape.name, "/", links), func(b *testing.B) {
				order := rand.Perm(links)
				for b.Loop() {
					ok(b, filled(b, 0).Update(func(tx *Tx) {
						for _, n := range order {
							tx.Discover(Task{URL: fmt.Sprintf(shape.format, n), Depth: 1, Class: ClassNew})
						}
					}))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*links), "ns/link")
			})
		}
	}
}
