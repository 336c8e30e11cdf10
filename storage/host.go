package storage

import (
	"time"
)

// Host is what the store knows of one host name.
type Host struct {
	Name string `json:"-"`
	Counts
	// Revisits counts the queued URLs that have been requested before. The page
	// limits do not hold those back.
	Revisits int  `json:"revisits,omitempty"`
	Pace     Pace `json:"pace,omitzero"`
	// Problem says why the host's queue is not moving, if it is not.
	Problem string `json:"problem,omitempty"`
	// Oldest is no later than the time at which any of its pages was last tried.
	Oldest time.Time `json:"oldest,omitzero"`
	// Retry says that a page failed in a way that another run may not.
	Retry bool `json:"retry,omitempty"`
	// Mapped says that the host has sitemaps.
	Mapped bool `json:"mapped,omitempty"`
	// Reviewed is the fingerprint of the settings under which the host's decided
	// pages were last reviewed, and ReviewedAt is when that happened.
	Reviewed   string    `json:"reviewed,omitempty"`
	ReviewedAt time.Time `json:"reviewed_at,omitzero"`
	// Rested is when the crawler dropped the host from memory although it had work
	// left, and Wake is when that work comes due. Queueing a URL clears Rested.
	Rested time.Time `json:"rested,omitzero"`
	Wake   time.Time `json:"wake,omitzero"`
}

// Pace holds what a host's next turn depends on, so that a restart never makes it wait less.
type Pace struct {
	Last     time.Time `json:"last,omitzero"`      // the end of the last response
	LastPage time.Time `json:"last_page,omitzero"` // the same, site files aside
	Quiet    time.Time `json:"quiet,omitzero"`     // Retry-After, backoff, or a slow answer
	// Folders holds LastPage for each path prefix that has a rate of its own.
	Folders map[string]time.Time `json:"folders,omitempty"`
	// The fields below apply only within one run.
	Answered  bool          `json:"answered,omitempty"`
	Failures  int           `json:"failures,omitempty"`  // requests in a row
	Exhausted int           `json:"exhausted,omitempty"` // URLs in a row that used up their tries
	Walls     int           `json:"walls,omitempty"`     // blocked responses in a row
	Aside     time.Time     `json:"aside,omitzero"`
	AsideFor  time.Duration `json:"aside_for,omitempty"`
}

// Host returns a host's record, to be read or changed in place. Leave its
// Counts alone: the store keeps them up to date.
func (tx *Tx) Host(name string) *Host {
	h := tx.hosts[name]
	if h == nil {
		h = &Host{Name: name}
		if known := decode(tx.bucket(hostBucket), []byte(name), h); !known {
			tx.summary.Hosts++
		}
		tx.hosts[name] = h
	}
	return h
}

// Host returns a host's record, which is blank if the host is unknown.
func (s *Store) Host(name string) (Host, error) {
	h := Host{Name: name}
	err := s.view(func(v *view) { decode(v.bucket(hostBucket), []byte(name), &h) })
	return h, err
}

// HostsAfter returns the next few hosts in order of name, and none at the end.
func (s *Store) HostsAfter(name string) (hosts []Host, err error) {
	err = s.view(func(v *view) {
		eachJSON(v.bucket(hostBucket), nil, []byte(name), func(key []byte, h Host) bool {
			h.Name = string(key)
			hosts = append(hosts, h)
			return len(hosts) < 4*chunk
		})
	})
	return hosts, err
}
