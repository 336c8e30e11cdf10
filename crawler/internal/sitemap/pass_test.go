package sitemap

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/heedbot/heedbot/storage"
)

const testOrigin = "http://a.test"

// saved keeps the last record of each file, as the store does.
type saved map[string]storage.Sitemap

func (s saved) save(files []storage.Sitemap) {
	for _, file := range files {
		s[file.URL] = file
	}
}

func (s saved) resume(settings string, staleBefore time.Time) *Pass {
	return Resume(slices.Collect(maps.Values(s)), settings, staleBefore)[testOrigin]
}

func TestAPassGoesOnWhereItWasLeft(t *testing.T) {
	store := saved{}
	pass := NewPass(testOrigin, 1, 1, "settings")
	store.save(pass.Begin(nil, []string{"index", "last"}))
	store.save(pass.Finish(pass.Next(), &Reading{Began: time.Now(), Children: []string{"child"}}))

	if !store.resume("other settings", time.Time{}).Due() {
		t.Error("other settings should begin a new pass")
	}
	later := time.Now().Add(time.Hour)
	pass = store.resume("settings", later)
	if pass.Due() {
		t.Error("an unfinished pass should go on")
	}
	var order []string
	for file := pass.Next(); file != nil; file = pass.Next() {
		order = append(order, file.URL)
		store.save(pass.Finish(file, &Reading{Began: time.Now(), InScope: 1}))
	}
	if fmt.Sprint(order) != "[last child]" {
		t.Errorf("read %v", order)
	}
	if !store.resume("settings", later).Due() || store.resume("settings", time.Time{}).Due() {
		t.Error("a finished pass should be due only once it is stale")
	}
}

func TestBarrenFilesEndAPass(t *testing.T) {
	var named []string
	for n := range 2 * maxBarren {
		named = append(named, fmt.Sprint(n))
	}
	pass := NewPass(testOrigin, 1, 1, "")
	pass.Begin(nil, named)
	read := 0
	for file := pass.Next(); file != nil; file = pass.Next() {
		pass.Finish(file, &Reading{Problem: "HTTP 404"})
		read++
	}
	if read != maxBarren {
		t.Errorf("read %d files, want %d", read, maxBarren)
	}
}
