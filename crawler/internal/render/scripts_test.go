package render

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/visit"
)

func scriptAt(n int) Request { return Request{URL: fmt.Sprint("http://a.test/", n), IsScript: true} }

func (c *Scripts) has(r Request) bool {
	_, found := c.Get(r, time.Time{})
	return found
}

func TestScriptsDropTheLeastUsed(t *testing.T) {
	var cache Scripts
	reply := visit.Reply{Body: make([]byte, scriptBytes/4)}
	for n := range 5 {
		cache.Put(scriptAt(n), reply)
		cache.has(scriptAt(0))
	}
	for n, want := range []bool{true, false, false, true, true} {
		if cache.has(scriptAt(n)) != want {
			t.Errorf("script %d is kept: %t", n, !want)
		}
	}
}

func TestScriptsKeepOnlyWhatMayBeUsedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cache Scripts
		data := Request{URL: "http://a.test/data"}
		cache.Put(data, visit.Reply{})
		cache.Put(scriptAt(1), visit.Reply{Outcome: visit.Transient})
		cache.Put(scriptAt(2), visit.Reply{})
		forOther := scriptAt(2)
		forOther.Header = http.Header{"Origin": {"http://b.test"}}
		if cache.has(data) || !cache.has(scriptAt(1)) || cache.has(forOther) {
			t.Error("it has data or the answer to another origin, or has forgotten a failure at once")
		}
		time.Sleep(scriptLife)
		if _, found := cache.Get(scriptAt(2), time.Now()); found || !cache.has(scriptAt(2)) || cache.has(scriptAt(1)) {
			t.Error("a script must last its life, but not into a recheck, and a failure must not")
		}
		time.Sleep(time.Second)
		if cache.has(scriptAt(2)) {
			t.Error("it has an old script")
		}
	})
}
