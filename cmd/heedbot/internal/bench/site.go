//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
)

const maxHosts = 1_000_000

// listen takes one port on every loopback address, and on no other interface.
func listen() net.Listener {
	config := net.ListenConfig{Control: func(_, _ string, c syscall.RawConn) (err error) {
		check(c.Control(func(fd uintptr) { err = syscall.BindToDevice(int(fd), "lo") }))
		return err
	}}
	return must(config.Listen(context.Background(), "tcp4", ":0"))
}

// serve starts that many hosts, and returns the first page of each.
func serve(hosts int, handler http.HandlerFunc) (seeds []string) {
	listener := listen()
	go func() { check(http.Serve(listener, handler)) }()
	for n := range hosts {
		seeds = append(seeds, fmt.Sprintf("http://127.%d.%d.%d:%d/0.html", 100+n/62500, n/250%250, n%250+1, listener.Addr().(*net.TCPAddr).Port))
	}
	return seeds
}

func pageNumber(r *http.Request) (int, bool) {
	n, err := strconv.Atoi(strings.TrimSuffix(r.URL.Path[1:], ".html"))
	return n, err == nil && n >= 0
}

var words = strings.Fields(`the of and to in is that it for on with as this by are from or be at an which not can when each
table value index query server column function row type data name file option default returns system user time number
harbour ship weather record morning letter garden river market window engine bridge season winter village council`)

func sentence(random *rand.Rand, length int) string {
	list := make([]string, length)
	for i := range list {
		list[i] = words[int(float64(len(words))*random.Float64()*random.Float64())]
	}
	return strings.Join(list, " ") + ". "
}

// manualPage is about 15 KB of a manual: menus, prose, code, a table and some fifty links.
func manualPage(n, pages int, edition uint64) []byte {
	random := rand.New(rand.NewPCG(uint64(n), edition))
	var b bytes.Buffer
	link := func(to int) string {
		return fmt.Sprintf(`<a class="xref" href="%d.html">%s</a>`, to%pages, sentence(random, 2))
	}
	fmt.Fprintf(&b, `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Section %d</title><link rel="stylesheet" href="/s.css"></head><body><nav><ul>`, n)
	for i := range 20 {
		b.WriteString("<li>" + link(i) + "</li>")
	}
	fmt.Fprintf(&b, `</ul></nav><main><h1>Section %d</h1>`, n)
	for section := range 6 {
		b.WriteString(`<div class="section"><h2>` + sentence(random, 4) + "</h2>")
		for range 4 {
			b.WriteString("<p>" + sentence(random, 30) + `<code class="literal">` + sentence(random, 1) + "</code> " + link(random.IntN(pages)) + sentence(random, 25) + "</p>")
		}
		b.WriteString("<pre>" + sentence(random, 6) + "\n    " + sentence(random, 6) + "</pre><table>")
		for range 3 {
			b.WriteString("<tr><td>" + sentence(random, 1) + "</td><td>" + sentence(random, 6) + "</td></tr>")
		}
		b.WriteString("</table>" + link(6*n+section+1) + "</div>")
	}
	return append(b.Bytes(), "</main><footer>All rights reserved.</footer></body></html>"...)
}

// manual serves pages that are made beforehand, so that the server takes little of the machine.
func manual(pages int) http.HandlerFunc {
	bodies := make([][]byte, pages)
	for n := range bodies {
		bodies[n] = manualPage(n, pages, 0)
	}
	return numberedPages(pages, func(_ *http.Request, n int) []byte { return bodies[n] })
}

// distinctManuals serves another manual on each host, so that no page is a duplicate.
func distinctManuals(pages int) http.HandlerFunc {
	return numberedPages(pages, func(r *http.Request, n int) []byte { return manualPage(n, pages, hostNumber(r)) })
}

func numberedPages(pages int, page func(r *http.Request, n int) []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		n, ok := pageNumber(r)
		if !ok || n >= pages {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		body := page(r, n)
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body)
	}
}

func hostNumber(r *http.Request) (host uint64) {
	for _, c := range r.Host {
		host = host*31 + uint64(c)
	}
	return host
}

// endless serves pages of 200 words that each link to eleven new ones.
func endless(w http.ResponseWriter, r *http.Request) {
	n, ok := pageNumber(r)
	if !ok {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "text/html")
	fmt.Fprintf(w, "<title>Page %d</title><p>%s</p>", n, sentence(rand.New(rand.NewPCG(hostNumber(r), uint64(n))), 200))
	for child := range 11 {
		fmt.Fprintf(w, `<a href="%d.html">next</a>`, 11*n+child+1)
	}
}
