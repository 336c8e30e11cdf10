package main

import (
	"slices"
	"strings"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// hintAtRedirect names where the text is, if the request gave a URL that has moved.
func hintAtRedirect(out *console.Printer, store storage.Reader, t storage.Takedown) error {
	for _, scheme := range []string{"https://", "http://"} {
		url, err := policy.ResolveURL("", scheme+string(t))
		if err != nil {
			continue
		}
		record, err := store.Lookup(url)
		if err != nil {
			return err
		}
		if record.Page != nil && record.Page.Target != "" {
			out.Printf("%s redirects to %s. Forget that too, if it is what was meant.\n", url, record.Page.Target)
			break
		}
	}
	return nil
}

// hintAtSubdomains names a host that the request may have been meant to cover.
func hintAtSubdomains(out *console.Printer, store storage.Reader, sorted []storage.Takedown) error {
	isHost := func(t storage.Takedown) bool { return !strings.ContainsAny(string(t), "/*") }
	if !slices.ContainsFunc(sorted, isHost) {
		return nil
	}
	for h, err := range storage.Hosts(store) {
		if err != nil {
			return err
		}
		if h.Stored == 0 {
			continue
		}
		if parent := forgottenParent(h.Name, sorted); parent != "" {
			out.Printf("%s is another host, and keeps its documents. '*.%s' would cover it.\n", h.Name, parent)
			return nil
		}
	}
	return nil
}

// forgottenParent returns the nearest domain above host that was given without its subdomains.
// It returns "" if there is none, or if host is covered itself.
func forgottenParent(host string, sorted []storage.Takedown) string {
	given := func(name string) bool {
		_, found := slices.BinarySearch(sorted, storage.Takedown(name))
		return found
	}
	if given(host) {
		return ""
	}
	_, parent, _ := strings.Cut(host, ".")
	for parent != "" && !given("*."+parent) {
		if given(parent) {
			return parent
		}
		_, parent, _ = strings.Cut(parent, ".")
	}
	return ""
}
