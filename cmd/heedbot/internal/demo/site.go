package demo

import (
	"embed"
	"fmt"
	"net"
	"net/http"
	"path"
	"sync"
	"time"
)

//go:embed site
var files embed.FS

// site serves the built-in pages on loopback, and notes what is asked for.
type site struct {
	origin string
	server *http.Server

	mu    sync.Mutex
	asked map[string]bool
}

func serve(onRequest func(path string)) (*site, error) {
	// net/http never sends a request for a loopback address through a proxy.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("the demo site needs a port on 127.0.0.1: %w", err)
	}
	s := &site{origin: "http://" + listener.Addr().String(), asked: map[string]bool{}}
	s.server = &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.asked[r.URL.Path] = true
		onRequest(r.URL.Path)
		s.mu.Unlock()
		http.ServeFileFS(w, r, files, path.Join("site", path.Clean("/"+r.URL.Path)))
	})}
	go func() { _ = s.server.Serve(listener) }() // ends when the server is closed
	return s, nil
}

func (s *site) wasAsked(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked[path]
}
