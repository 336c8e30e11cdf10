//go:build linux

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"
)

const manualHosts, manualPages, rounds = 8, 1200, 3

// compare runs heedbot and both baselines in turn, and prints the median round of each.
func (b bench) compare() {
	const pages = manualHosts * manualPages
	self := must(os.Executable())
	seeds := serve(manualHosts, manual(manualPages))
	var ours, plain, floor []usage
	for round := range rounds {
		data := fmt.Sprint("data", round)
		var out bytes.Buffer
		var theirs counts
		ours = append(ours, b.crawl(data, seeds, "delay: 0"))
		plain = append(plain, measure(&out, self, append([]string{"colly", filepath.Join(b.dir, data+".db")}, seeds...)...))
		floor = append(floor, measure(nil, self, append([]string{"parse"}, seeds...)...))
		check(json.Unmarshal(out.Bytes(), &theirs))
		if c, _ := b.status(data); c.Stored != pages || theirs.Stored != pages {
			log.Panicf("of %d pages, heedbot stored %d and plain Colly %d", pages, c.Stored, theirs.Stored)
		}
	}
	median := func(name string, runs []usage) usage {
		slices.SortFunc(runs, func(a, b usage) int { return cmp.Compare(a.wall, b.wall) })
		runs[rounds/2].print(name, pages)
		return runs[rounds/2]
	}
	h := median("heedbot", ours)
	p := median("plain Colly", plain)
	f := median("fetch and parse alone", floor)
	fmt.Printf("%.2f times plain Colly's rate, at %.2f times the CPU of fetching and parsing\n", p.wall.Seconds()/h.wall.Seconds(), h.cpu.Seconds()/f.cpu.Seconds())
}

// scale crawls ten pages of each host, which leaves a hundred URLs of each queued, and then exports them.
func (b bench) scale(hosts int) {
	seeds := serve(hosts, endless)
	settings := fmt.Sprint("delay: 0, max_pages: ", 10*hosts)
	crawl := b.crawl("data", seeds, settings)
	c, status := b.status("data")
	crawl.print("crawl", c.Stored)
	size := must(os.Stat(filepath.Join(b.dir, "data", "heedbot.db"))).Size()
	fmt.Printf("%d pages stored, %d URLs queued, %d descriptors at most\n", c.Stored, c.Queued, crawl.descriptors)
	fmt.Printf("%d bytes on disk a page, frontier included, for %d of text\n", size/int64(c.Stored), c.TextBytes/int64(c.Stored))
	fmt.Printf("status %.2f s\n", status.wall.Seconds())
	fmt.Printf("restart at the limit %.2f s\n", b.crawl("data", seeds, settings).wall.Seconds())
	fmt.Printf("restart for one more page %.2f s\n", b.crawl("data", seeds, fmt.Sprint("delay: 0, max_pages: ", 10*hosts+1)).wall.Seconds())
	for _, dedup := range []string{"none", "exact", "near"} {
		out := filepath.Join(b.dir, "dataset")
		measure(nil, b.heedbot, "export", "--data", filepath.Join(b.dir, "data"), "--out", out, "--dedup", dedup).print("export, dedup "+dedup, c.Stored)
		check(os.RemoveAll(out))
	}
}

// overTLS crawls one host that takes 100 ms to answer, and counts its connections.
func (b bench) overTLS() {
	const pages, latency = 50, 100 * time.Millisecond
	for _, http2 := range []bool{false, true} {
		var connections atomic.Int32
		site := manual(pages)
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(latency)
			site(w, r)
		}))
		server.EnableHTTP2 = http2
		server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				connections.Add(1)
			}
		}
		server.StartTLS()
		roots := filepath.Join(b.dir, "roots.pem")
		check(os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
		check(os.Setenv("SSL_CERT_FILE", roots))
		data := fmt.Sprint("data", http2)
		u := b.crawl(data, []string{server.URL + "/0.html"}, "delay: 0")
		c, _ := b.status(data)
		fmt.Printf("HTTP/2 %-5v %d pages in %.2f s; connections: %d\n", http2, c.Stored, u.wall.Seconds(), connections.Load())
		server.Close()
	}
}
