package sitefiles

import (
	"time"

	"github.com/heedbot/heedbot/crawler/internal/scope"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A Cache holds the origins of one host. It and they are for the worker that has the host's turn.
type Cache struct {
	library *Library
	host    string
	// origins is nil until the saved files have been loaded.
	origins map[string]*Origin
	// since is the time that ExpireBefore was last given.
	since time.Time
}

func (c *Cache) load() {
	if c.origins != nil {
		return
	}
	c.origins = map[string]*Origin{}
	if c.library.Load == nil {
		return
	}
	for _, f := range c.library.Load(c.host) {
		o := c.named(f.Origin)
		o.files = append(o.files, f)
	}
	for _, o := range c.origins {
		o.compile()
	}
}

func (c *Cache) named(name string) *Origin {
	if c.origins[name] == nil {
		c.origins[name] = &Origin{library: c.library, name: name, since: c.since}
	}
	return c.origins[name]
}

// ExpireBefore makes the files that were fetched before that time due again, however young they are.
func (c *Cache) ExpireBefore(since time.Time) {
	c.since = since
	for _, o := range c.origins {
		o.since = since
		o.unread = nil
		o.compile()
	}
}

// Origin returns a URL's origin, with the rules that hold now.
func (c *Cache) Origin(url string) *Origin {
	c.load()
	o := c.named(scope.Origin(url))
	o.refresh()
	return o
}

// Known returns a URL's origin if the cache has it, or else nil. Its rules may have expired.
func (c *Cache) Known(url string) *Origin {
	c.load()
	return c.origins[scope.Origin(url)]
}

// Len returns how many origins the host is known to have.
func (c *Cache) Len() int {
	c.load()
	return len(c.origins)
}

// Rates returns each origin's [Origin.Rates].
func (c *Cache) Rates() []*policy.Site {
	c.load()
	rates := make([]*policy.Site, 0, len(c.origins))
	for _, o := range c.origins {
		rates = append(rates, o.rates)
	}
	return rates
}

// Shed frees the rules if memory is short and they are large. Call it only when all files have been saved.
func (c *Cache) Shed() {
	if c.library.ruleBytes.Load() < ruleMemory {
		return
	}
	size := 0
	for _, o := range c.origins {
		if o.IsAside() {
			return // The store does not know that.
		}
		size += o.size
	}
	if size > largeRules {
		c.Free()
	}
}

// Free drops all that the cache holds. It loads the saved files again if it is used after that.
func (c *Cache) Free() {
	for _, o := range c.origins {
		c.library.ruleBytes.Add(int64(-o.size))
	}
	c.origins = nil
}

// A Snapshot is a host's rules at one moment. Any goroutine may use it.
type Snapshot struct {
	current, lastKnown map[string]*policy.Site
	none               *policy.Site
	inForce            map[string]*InForce
}

// Snapshot returns the rules as they are now.
func (c *Cache) Snapshot() *Snapshot {
	c.load()
	s := &Snapshot{current: map[string]*policy.Site{}, lastKnown: map[string]*policy.Site{}, none: c.library.Policy.Site()}
	s.inForce = map[string]*InForce{}
	for name, o := range c.origins {
		o.refresh()
		s.inForce[name] = o.InForce()
		s.current[name] = o.site
		var files []*policy.File
		for _, f := range o.files {
			files = append(files, f.File)
		}
		s.lastKnown[name] = c.library.Policy.Site(files...)
	}
	return s
}

// Current returns the rules for a URL from the files that still hold.
func (s *Snapshot) Current(url string) *policy.Site { return s.pick(s.current, url) }

// Basis returns the files of [Snapshot.Current], or nil if there are none.
func (s *Snapshot) Basis(url string) *storage.Basis { return s.inForce[scope.Origin(url)].Basis(nil) }

// LastKnown returns the rules for a URL from the last version of each file, however old.
func (s *Snapshot) LastKnown(url string) *policy.Site { return s.pick(s.lastKnown, url) }

func (s *Snapshot) pick(byOrigin map[string]*policy.Site, url string) *policy.Site {
	if site := byOrigin[scope.Origin(url)]; site != nil {
		return site
	}
	return s.none
}
