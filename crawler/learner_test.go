package crawler

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/storage"
)

func unindexed(links ...string) answer {
	a := page("Not for you", links...)
	a.header = []string{"X-Robots-Tag: noindex"}
	return a
}

// name spells a number in letters, so that names do not form a series.
func name(n int) string {
	return strings.Map(func(digit rune) rune { return 'a' + digit - '0' }, fmt.Sprint(n))
}

func numbered(format string, from, to int) (urls []string) {
	for n := from; n < to; n++ {
		urls = append(urls, fmt.Sprintf(format, n))
	}
	return urls
}

// wiki serves a tree of articles, each with four tool pages, and seeds the first. The format gives an article's path.
func (r *rig) wiki(format string, size int) {
	article := func(n int) string { return fmt.Sprintf(format, name(n)) }
	for n := range size {
		tools := []string{"/w?title=" + name(n) + "&do=edit", "/w?title=" + name(n) + "&do=history", "/w?title=Login&back=" + name(n), "/wiki/Special:Links/" + name(n)}
		for _, tool := range tools {
			r.serve("http://a.test"+tool, unindexed(append(tools, article(n))...))
		}
		r.serve("http://a.test"+article(n), page("All about "+name(n), append(tools, article(min(2*n+1, size-1)), article(min(2*n+2, size-1)))...))
	}
	r.cfg.Delay = 0
	r.seed(within(ScopeHost), "http://a.test"+article(0))
}

func (r *rig) wantAtMost(what string, got, most int) {
	r.Helper()
	if got > most {
		r.Errorf("%s: got %d, want at most %d", what, got, most)
	}
}

func (r *rig) spared() (urls []string) {
	r.withStore(func(store *storage.Store) {
		for p, err := range storage.Pages(store) {
			r.ok(err)
			if p.Spared {
				urls = append(urls, p.URL)
			}
		}
	})
	return urls
}

func TestAWikisToolsAreSparedAndItsArticlesAreNot(t *testing.T) {
	for _, format := range []string{"/wiki/%s", "/w?title=%s", "/w?title=%s&do=view"} {
		t.Run(format, func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.wiki(format, 200)
				result := r.crawl()
				equal(r, "stored", result.Summary.Stored, 200)
				r.wantAtMost("tool pages requested, of 800", result.Summary.Refused, 100)
				equal(r, "counted against the limits", result.Summary.Requested, 200+result.Summary.Refused)
				if advice := strings.Join(result.Advice, " "); !strings.Contains(advice, "a.test/w?title=*&do=edit (") {
					r.Errorf("the advice names no trap: %q", advice)
				}
				links := slices.DeleteFunc(r.spared(), func(url string) bool { return !strings.Contains(url, "Special") })
				r.wantOutcome(links[0], storage.Skipped, "/wiki/Special:Links/* seems to be a trap")
			})
		})
	}
}

func TestSkipTrapsOffQueuesWhatWasSpared(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.wiki("/wiki/%s", 60)
		spared := r.crawl().Summary.Skipped
		equal(r, "requests of another run", r.crawl().Requests, 0)
		r.cfg.SkipTraps = false
		result := r.crawl()
		equal(r, "requests", result.Requests, spared)
		equal(r, "refused", result.Summary.Refused, 4*60)
		equal(r, "skipped", result.Summary.Skipped, 0)
	})
}

func TestTrapsSurviveARestartAndANewSeed(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.wiki("/wiki/%s", 60)
		r.crawl()
		edits := numbered("/w?title=Other%d&do=edit", 0, 10)
		r.serve("http://a.test/wiki/Other", page("Another article", edits...))
		r.seed(within(ScopeHost), "http://a.test/wiki/Other")
		r.wantAtMost("requests", r.crawl().Requests, 2)
	})
}

func TestASparedURLIsRequestedAsASeedOrAsARedirectsTarget(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.wiki("/wiki/%s", 60)
		r.crawl()
		spared := r.spared()
		r.seed(within(ScopeHost), spared[0])
		r.serve("http://a.test/moved", moved(http.StatusMovedPermanently, spared[1]))
		r.seed(within(ScopeHost), "http://a.test/moved")
		r.crawl()
		r.wantRequests(spared[0], 1)
		r.wantRequests(spared[1], 1)
	})
}

func TestArchivesThatLeadToArticlesAreFollowed(t *testing.T) {
	const size = 100
	articles := func(r *rig) {
		r.cfg.Delay = 0
		for n := range size {
			r.serve(fmt.Sprint("http://a.test/post/", n), page(fmt.Sprint("Post ", n)))
		}
		r.seed(Reach{Scope: ScopeHost, MaxDepth: 1000}, "http://a.test/")
	}
	sites := map[string]func(r *rig){
		"all linked from the home page": func(r *rig) {
			r.serve("http://a.test/", page("Home", numbered("/day/%d", 0, size)...))
			for n := range size {
				r.serve(fmt.Sprint("http://a.test/day/", n), unindexed(fmt.Sprint("/post/", n)))
			}
		},
		"two levels deep": func(r *rig) {
			r.serve("http://a.test/", page("Home", numbered("/month/%d", 0, size)...))
			for n := range size {
				r.serve(fmt.Sprint("http://a.test/month/", n), unindexed(fmt.Sprint("/month/", n, "/days")))
				r.serve(fmt.Sprint("http://a.test/month/", n, "/days"), unindexed(fmt.Sprint("/post/", n)))
			}
		},
		"a chain whose first pages list only what is known": func(r *rig) {
			r.serve("http://a.test/", page("Home", append(numbered("/post/%d", 0, 70), "/archive?page=0")...))
			for n := range size {
				r.serve(fmt.Sprint("http://a.test/archive?page=", n), unindexed(fmt.Sprint("/post/", n), fmt.Sprint("/archive?page=", n+1)))
			}
		},
		"each listing a member before its post": func(r *rig) {
			r.serve("http://a.test/", page("Home", numbered("/forum/%d", 0, size)...))
			for n := range size {
				r.serve(fmt.Sprint("http://a.test/forum/", n), unindexed(fmt.Sprint("/member/", n), fmt.Sprint("/post/", n)))
			}
			r.rest = func(*http.Request) answer { return answer{status: http.StatusNotFound} }
		},
		"behind a run of posts that are refused": func(r *rig) {
			r.serve("http://a.test/", page("Home", numbered("/post/%d", size, size+40)...))
			r.serve("http://a.test/post/100", unindexed(numbered("/post/%d", 0, size)...))
			r.rest = func(*http.Request) answer { return answer{status: http.StatusNotFound} }
		},
	}
	for name, site := range sites {
		t.Run(name, func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				articles(r)
				site(r)
				equal(r, "stored", r.crawl().Summary.Stored, 1+size)
				isMember := func(url string) bool { return strings.Contains(url, "/member/") }
				equal(r, "spared", len(slices.DeleteFunc(r.spared(), isMember)), 0)
			})
		})
	}
}

func TestGoodPagesAmongDeadOnesAreFound(t *testing.T) {
	for _, c := range []struct{ before, good, after int }{{40, 20, 0}, {300, 10, 0}, {40, 20, 40}, {200, 150, 200}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.cfg.Delay = 0
				posts := numbered("http://a.test/post/%03d", 0, c.before+c.good+c.after)
				r.serve("http://a.test/", page("Home", posts...))
				for _, url := range posts[c.before : c.before+c.good] {
					r.serve(url, page("The text of "+url))
				}
				r.seed(within(ScopeHost), "http://a.test/")
				equal(r, "stored", r.crawl().Summary.Stored, 1+c.good)
				equal(r, "requests of another run", r.crawl().Requests, 0)
			})
		})
	}
}

func TestTheFiltersOfAPagedListAreSpared(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.Delay = 0
		products := numbered("/item/%d", 0, 5)
		links := slices.Clone(products)
		for n := range 200 {
			list := "/shop?brand=" + name(n) + "&page="
			links = append(links, list+"1")
			r.serve("http://a.test"+list+"1", unindexed(append(products, list+"2")...))
			r.serve("http://a.test"+list+"2", unindexed(products...))
		}
		for _, product := range products {
			r.serve("http://a.test"+product, page("All about "+product))
		}
		r.serve("http://a.test/", page("Home", links...))
		r.seed(within(ScopeHost), "http://a.test/")
		r.wantAtMost("lists requested, of 400", r.crawl().Summary.Refused, 60)
	})
}

func TestEndlessTrapsEnd(t *testing.T) {
	filters := []string{"colour", "size", "brand", "price", "sort", "stock"}
	traps := map[string]struct {
		first string
		serve func(url string) answer
		most  int
	}{
		"a calendar": {"/t/1", func(url string) answer {
			var month int
			_, _ = fmt.Sscanf(url, "/t/%d", &month)
			return unindexed("/", fmt.Sprint("/t/", month+1))
		}, 40},
		"the same text under ever new parameters": {"/t?s=1", func(url string) answer {
			return page("The same words", url+"1", url+"2")
		}, 60},
		"filters in any order": {"/t?all=1", func(url string) answer {
			var links []string
			for _, filter := range filters {
				if !strings.Contains(url, filter) {
					links = append(links, numbered(url+"&"+filter+"=%d", 1, 7)...)
				}
			}
			return unindexed(links...)
		}, 150},
	}
	for name, trap := range traps {
		t.Run(name, func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.cfg.Delay = 0
				r.cfg.MaxPages = 1000
				r.serve("http://a.test/", page("Home", trap.first))
				r.rest = func(req *http.Request) answer {
					if !strings.HasPrefix(req.URL.Path, "/t") {
						return answer{status: http.StatusNotFound}
					}
					return trap.serve(req.URL.RequestURI())
				}
				r.seed(Reach{Scope: ScopeHost, MaxDepth: 1000}, "http://a.test/")
				r.wantAtMost("pages requested", r.crawl().Summary.Requested, trap.most)
			})
		})
	}
}

func TestASitesBadDayTeachesNothing(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusInternalServerError} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			onFakeWeb(t, func(r *rig) {
				r.cfg.MaxWait = 1000 * r.cfg.MaxWait
				posts := numbered("http://a.test/post/%d", 0, 60)
				r.serve("http://a.test/", page("Home", posts...))
				for _, url := range posts {
					r.serve(url, answer{status: status})
				}
				r.seed(within(ScopeHost), "http://a.test/")
				equal(r, "skipped", r.crawl().Summary.Skipped, 0)
			})
		})
	}
}

func TestEveryDocumentIsRecheckedThoughAllHaveOptedOut(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.Delay = 0
		r.cfg.RevisitAfter = 0
		r.seed(within(ScopeHost), r.tree("http://a.test", 100))
		r.crawl()
		for _, url := range numbered("http://a.test/%d", 0, 100) {
			r.serve(url, unindexed())
		}
		summary := r.crawl().Summary
		equal(r, "stored", summary.Stored, 0)
		equal(r, "refused", summary.Refused, 100)
	})
}

func TestStoreChoosesPagesAndCanBeWidened(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.serve("http://a.test/", page("Home", "/guide/a", "/blog/b"))
		r.serve("http://a.test/guide/a", page("A guide"))
		r.serve("http://a.test/blog/b", page("unwanted77"))
		r.seed(Reach{Scope: ScopeHost, MaxDepth: 5, Store: []string{"/guide/"}}, "http://a.test/")
		r.crawl()
		r.wantStored("http://a.test/guide/a")
		r.wantOutcome("http://a.test/blog/b", storage.Skipped, "links only")
		r.wantNowhere("unwanted77")

		r.cfg.Seeds[0].Reach.Store = []string{"re:^/blog/"}
		equal(r, "requests", r.crawl().Requests, 1)
		r.wantStored("http://a.test/guide/a", "http://a.test/blog/b")
	})
}

func TestPagesThatStoreLeavesOutAreNoTrap(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.cfg.Delay = 0
		var pages []string
		for n := range 200 {
			pages = append(pages, "http://a.test/"+name(n)+".html")
			r.serve(pages[n], page("All about "+name(n)))
		}
		r.serve("http://a.test/", page("Home", pages...))
		r.seed(Reach{Scope: ScopeHost, MaxDepth: 5, Store: []string{"/" + name(77) + "."}}, "http://a.test/")
		r.crawl()
		r.wantStored(pages[77])
	})
}

func TestTheNearestSeedsStoreCounts(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.serve("http://a.test/", page("Home", "/docs/a", "/blog/b"))
		r.serve("http://a.test/docs/", page("The manual"))
		r.serve("http://a.test/docs/a", page("A guide"))
		r.serve("http://a.test/blog/b", page("A post"))
		r.seed(Reach{Scope: ScopeHost, MaxDepth: 5, Store: []string{"/blog/"}}, "http://a.test/")
		r.seed(within(ScopePrefix), "http://a.test/docs/")
		r.crawl()
		r.wantStored("http://a.test/blog/b", "http://a.test/docs/", "http://a.test/docs/a")
	})
}

func TestNewSelectorsFetchPagesAgainOnce(t *testing.T) {
	onFakeWeb(t, func(r *rig) {
		r.pages["http://a.test/"] = func(req *http.Request) answer {
			if req.Header.Get("If-None-Match") != "" {
				return answer{status: http.StatusNotModified}
			}
			return answer{header: []string{`ETag: "1"`}, body: `<p>Kept words</p><p class="stamp">stamp77</p>`}
		}
		r.seed(within(ScopeHost), "http://a.test/")
		r.crawl()
		r.cfg.Seeds[0].Reach.Drop = []string{".stamp"}
		equal(r, "requests", r.crawl().Requests, 1)
		equal(r, "text", r.documents()[0].Text, "Kept words")
		r.seed(within(ScopePage), "http://b.test/")
		r.crawl()
		r.wantRequests("http://a.test/", 2)
	})
}
