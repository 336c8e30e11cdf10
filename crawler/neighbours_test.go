package crawler

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

// crowd seeds that many hosts of one page each. The format names a host by its number.
func (r *rig) crowd(format string, hosts int) {
	for n := range hosts {
		url := "http://" + fmt.Sprintf(format, n) + "/"
		r.serve(url, page("the page of "+url))
		r.seed(within(ScopePage), url)
	}
}

// requestsWith returns the hits whose URL holds part.
func (r *rig) requestsWith(part string) []hit {
	return slices.DeleteFunc(slices.Clone(r.hits), func(h hit) bool { return !strings.Contains(h.url, part) })
}

// busiest returns the most hits that began within one span of that length.
func busiest(hits []hit, span time.Duration) (most int) {
	first := 0
	for last := range hits {
		for hits[last].start.Sub(hits[first].start) >= span {
			first++
		}
		most = max(most, last-first+1)
	}
	return most
}

func (r *rig) wantDoneWithin(what string, hits []hit, limit time.Duration) {
	r.Helper()
	if took := hits[len(hits)-1].end.Sub(r.hits[0].start); took > limit {
		r.Errorf("%s took %v, want at most %v", what, took, limit)
	}
}

func oneAddress(string) string { return "192.0.2.1" }

func TestADomainGetsFourRequestsInEachDelay(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.crowd("user%d.blogs.test", 30)
		r.crowd("site%d.test", 30)
		equal(r, "stored", r.crawl().Summary.Stored, 60)
		equal(r, "one domain", busiest(r.requestsWith(".blogs."), time.Second), 4)
		equal(r, "separate domains", busiest(r.requestsWith("//site"), time.Second), 30)
		// Each host has three site files and a page.
		r.wantDoneWithin("the domain", r.requestsWith(".blogs."), 31*time.Second)
		r.wantDoneWithin("the others", r.requestsWith("//site"), 4*time.Second)
	})
}

func TestAnAddressGetsMaxPerAddress(t *testing.T) {
	for limit, want := range map[int]int{16: 16, 3: 3, 1: 1, 0: 40} {
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.cfg.MaxPerAddress = limit
				r.addressOf = func(host string) string {
					if strings.HasPrefix(host, "shared") {
						return "192.0.2.1"
					}
					return "192.0.2.2"
				}
				r.crowd("shared%d.test", 40)
				r.crowd("other%d.test", 1)
				equal(r, "stored", r.crawl().Summary.Stored, 41)
				equal(r, "one address", busiest(r.requestsWith("shared"), time.Second), want)
				r.wantDoneWithin("the address", r.requestsWith("shared"), time.Duration(4*40/want+3)*time.Second)
				r.wantDoneWithin("another address", r.requestsWith("other"), 4*time.Second)
			})
		})
	}
}

func TestACrowdedDomainLeavesRoomOnItsAddress(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.addressOf = oneAddress
		r.crowd("user%d.blogs.test", 100)
		r.crowd("site%d.test", 12)
		equal(r, "stored", r.crawl().Summary.Stored, 112)
		equal(r, "the address", busiest(r.hits, time.Second), 16)
		equal(r, "the domain", busiest(r.requestsWith(".blogs."), time.Second), 4)
		r.wantDoneWithin("the others", r.requestsWith("//site"), 5*time.Second)
	})
}

func TestPagesComeBeforeEveryHostsSiteFiles(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.crowd("user%d.blogs.test", 200)
		if stored := r.crawlFor(20 * time.Second).Summary.Stored; stored < 12 {
			r.Errorf("80 requests stored %d pages, want at least 12", stored)
		}
	})
}

func TestACrowdDoesNotFillTheMemory(t *testing.T) {
	crowds := map[string]string{"domain": "user%d.blogs.test", "address": "a%d.test"}
	for name, format := range crowds {
		t.Run(name, func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.tune = func(c *Crawler) { c.run.admission.size = 100 }
				r.cfg.MaxPerAddress = 4
				r.cfg.MaxWait = 5 * time.Second
				r.addressOf = func(host string) string { return map[bool]string{true: "192.0.2.1"}[host[0] == 'a'] }
				r.crowd(format, 300)
				r.crowd("z%d.test", 10)
				result := r.crawl()
				equal(r, "stored", result.Summary.Stored, 310)
				equal(r, "requests", result.Requests, 4*310)
				r.wantDoneWithin("the hosts that sort last", r.requestsWith("//z"), 10*time.Second)
				r.wantDoneWithin("the crowd", r.hits, 330*time.Second)
			})
		})
	}
}

func TestAHostInALongLineKeepsCountOfItsTries(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.tune = func(c *Crawler) { c.run.admission.size = 100 }
		r.crowd("user%d.blogs.test", 300)
		for n := 0; n < 300; n += 10 {
			r.serve(fmt.Sprintf("http://user%d.blogs.test/", n), answer{status: http.StatusInternalServerError})
		}
		result := r.crawl()
		equal(r, "requests", result.Requests, 4*300+30*(maxTries-1))
	})
}

func TestThreeOverloadedHostsQuietTheirServer(t *testing.T) {
	crowds := map[string]string{"domain": "user%d.blogs.test", "address": "a%d.test"}
	for name, format := range crowds {
		t.Run(name, func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.cfg.MaxPerAddress = 4
				r.addressOf = func(host string) string { return map[bool]string{true: "192.0.2.1"}[host[0] == 'a'] }
				r.seed(within(ScopeHost), r.tree("http://z.test", 20))
				r.crowd(format, 30)
				r.rest = func(req *http.Request) answer {
					if req.Host == "z.test" {
						return answer{status: http.StatusNotFound}
					}
					return answer{status: http.StatusTooManyRequests, header: []string{"Retry-After: 3600"}}
				}
				result := r.crawl()
				equal(r, "stored", result.Summary.Stored, 20)
				equal(r, "requests to the crowd", len(r.hits)-len(r.requests("http://z.test")), 4)
				equal(r, "resumes in", result.ResumeAt.Sub(r.hits[0].start).Round(time.Minute), time.Hour)

				r.rest = nil
				equal(r, "requests after a restart", r.crawl().Requests, 0)
				time.Sleep(time.Hour)
				equal(r, "stored an hour later", r.crawl().Summary.Stored, 50)
			})
		})
	}
}

func TestOneHostCannotSilenceItsNeighbours(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.addressOf = oneAddress
		r.crowd("site%d.test", 40)
		r.serve("http://site0.test/robots.txt", answer{status: 503, header: []string{"Retry-After: 86400"}})
		r.serve("http://site1.test/robots.txt", answer{status: 503}, answer{status: 404})
		r.serve("http://site2.test/robots.txt", answer{status: 503}, answer{status: 404})
		equal(r, "stored", r.crawl().Summary.Stored, 39)
		equal(r, "quieted", strings.Count(r.logs.String(), "server=192.0.2.1"), 1)
	})
}

func TestAServerThatStaysOverloadedWaitsEverLonger(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.crowd("user%d.blogs.test", 500)
		r.rest = func(*http.Request) answer { return answer{status: http.StatusServiceUnavailable} }
		if requests := r.crawlFor(5 * time.Minute).Requests; requests > 40 {
			r.Errorf("%d requests in five minutes, want at most 40", requests)
		}
	})
}

func TestGoodSiteFilesDoNotEndAServersBackoff(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.crowd("user%d.blogs.test", 500)
		for _, seed := range r.cfg.Seeds {
			r.serve(seed.URL, answer{status: http.StatusServiceUnavailable})
		}
		r.crawlFor(5 * time.Minute)
		r.wantAtMost("pages requested in five minutes", len(r.pageRequests("")), 40)
	})
}

func TestComplaintsFarApartQuietNoServer(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.crowd("user%d.blogs.test", 300)
		// Hosts are served in no fixed order, so the order of the requests decides which complain.
		requested := 0
		for _, seed := range r.cfg.Seeds {
			r.pages[seed.URL] = func(*http.Request) answer {
				requested++
				if requested%100 == 0 {
					return answer{status: http.StatusTooManyRequests, header: []string{"Retry-After: 86400"}}
				}
				return page("the page of " + seed.URL)
			}
		}
		equal(r, "stored", r.crawl().Summary.Stored, 297)
		equal(r, "quieted", strings.Count(r.logs.String(), "server=blogs.test"), 0)
	})
}

func TestRetryAfterCountsOnAnyStatus(t *testing.T) {
	for _, status := range []int{200, 302, 403, 404, 500} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.serve("http://a.test/", page("home", "/1", "/2"))
				r.serve("http://a.test/1", answer{status: status, header: []string{"Retry-After: 90", "Location: /2"}}, page("one"))
				r.seed(within(ScopeHost), "http://a.test/")
				r.crawl()
				equal(r, "the gap", gaps(r.pageRequests(""))[1], 90*time.Second)
			})
		})
	}
}

func TestRetryAfterIsCommittedAtOnce(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.serve("http://a.test/", answer{status: http.StatusTooManyRequests, header: []string{"Retry-After: 90"}}, page("text"))
		r.seed(within(ScopeHost), "http://a.test/")
		var saved time.Duration
		r.tune = func(c *Crawler) {
			// The page follows three site files, a second apart, and each answer takes a millisecond.
			time.AfterFunc(3*time.Second+5*time.Millisecond, func() {
				record, _ := c.run.store.Host("a.test")
				r.mu.Lock()
				defer r.mu.Unlock()
				saved = time.Until(record.Pace.Quiet)
			})
		}
		r.crawl()
		equal(r, "the wait on disk, a millisecond after the answer", saved.Round(time.Second), 90*time.Second)
	})
}

func TestMaxTimeEndsARunThatResumes(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.MaxTime = 10 * time.Second
		r.seed(within(ScopeHost), r.tree("http://a.test", 12))
		first := r.crawl()
		equal(r, "out of time", first.OutOfTime, true)
		equal(r, "stored", first.Summary.Stored, 7)
		second := r.crawl()
		equal(r, "out of time again", second.OutOfTime, false)
		equal(r, "stored in the end", second.Summary.Stored, 12)
	})
}

func TestHeadersGoWithEveryRequest(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.Headers = http.Header{"accept-language": {"de"}, "From": {"me@a.test"}}
		r.seed(within(ScopeHost), r.tree("http://a.test", 2))
		equal(r, "requests", r.crawl().Requests, 5)
		for _, h := range r.hits {
			equal(r, h.url, h.header.Get("Accept-Language")+" "+h.header.Get("From"), "de me@a.test")
		}
	})
}
