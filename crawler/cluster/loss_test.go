package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	bolt "go.etcd.io/bbolt"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) has(words string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Contains(l.text.String(), words)
}

const (
	lacksLinks = "has no record"
	olderCopy  = "new or an older copy"
	refetches  = "once more"
)

func (r *rig) wantLogged(words string) {
	r.Helper()
	eventually(r, "the log says "+words, func() bool { return r.log.has(words) })
}

func (r *rig) wantNoAlarm() {
	r.Helper()
	for _, alarm := range []string{lacksLinks, olderCopy, refetches} {
		if r.log.has(alarm) {
			r.Errorf("the log says %q", alarm)
		}
	}
}

func (r *rig) finish() {
	_, wait := r.startBoth()
	wait()
}

// fan serves one page of shard 0 that links to many of shard 1.
func (r *rig) fan(links int) {
	for n := range links {
		r.pages[r.sites[0]+"/0"] += fmt.Sprintf(`<a href="%s/%d">x</a>`, r.sites[1], n)
		r.pages[fmt.Sprint(r.sites[1], "/", n)] = strings.Repeat("text ", n+1) // Equal pages would be taken for a trap.
	}
}

// runAlone runs a shard until it has done what it can without the other.
func (r *rig) runAlone(shard, stored int) {
	ctx, stop := context.WithCancel(r.Context())
	wait := r.startUntil(ctx, r.join(shard), r.stores[shard])
	r.awaitSent(shard, stored)
	stop()
	_ = wait()
}

func (r *rig) awaitSent(shard, stored int) {
	eventually(r, "the shard has sent its links", func() bool {
		summary, _ := r.stores[shard].Summary()
		return summary.Stored == stored && summary.Queued+summary.Outbox == 0
	})
}

// stallSites keeps both sites from answering until resume is first called.
func (r *rig) stallSites() (resume func()) {
	r.mu.Lock()
	return sync.OnceFunc(r.mu.Unlock)
}

// backup copies the folder of a shard that is not running.
func (r *rig) backup(shard int) (dir string) {
	dir = r.TempDir()
	ok(r, os.CopyFS(dir, os.DirFS(r.dirs[r.stores[shard]])))
	return dir
}

func (r *rig) replaceNATS() {
	r.nats.Shutdown()
	r.nats.WaitForShutdown()
	r.options.StoreDir = r.TempDir()
	r.startNATS()
}

func (r *rig) changeStream(change func(*jetstream.StreamConfig)) {
	admin := r.join(0)
	stream, err := admin.js.Stream(r.Context(), admin.linkStream())
	ok(r, err)
	config := stream.CachedInfo().Config
	change(&config)
	_, err = admin.js.UpdateStream(r.Context(), config)
	ok(r, err)
}

func TestLostFolderIsCrawledAgain(t *testing.T) {
	t.Parallel()
	for lost := range 2 {
		t.Run(fmt.Sprint("shard ", lost), func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.chain(6)
			r.finish()
			r.stores[lost] = r.openStore(t.TempDir())
			r.finish()
			r.wantStored(3, 3)
			if r.requests() != 6+2*3+3+3 {
				t.Errorf("%d requests; only the lost shard's should be repeated", r.requests())
			}
		})
	}
}

func TestOlderCopyCatchesUp(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(8)
	r.runAlone(0, 1)
	r.runAlone(1, 1)
	older := r.backup(1)
	r.finish()
	r.wantNoAlarm()
	r.stores[1] = r.openStore(older)
	// A copy that caught up before its first audit would have nothing to warn of.
	resume := r.stallSites()
	defer resume()
	_, wait := r.startBoth()
	r.wantLogged(lacksLinks)
	r.wantLogged(olderCopy)
	resume()
	wait()
	r.wantStored(4, 4)
}

func TestCopyFromTheLastRunDoesNotFinishAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(4)
	r.runAlone(1, 0)
	older := r.backup(1)
	r.finish()
	last, err := r.stores[1].Summary()
	ok(t, err)
	r.stores[1] = r.openStore(older)
	ok(t, r.stores[1].Update(func(tx *storage.Tx) { tx.Run().Started, tx.Run().Ended = last.Run.Started, time.Time{} }))
	second := r.start(r.join(1), r.stores[1])
	time.Sleep(leaseLife / 4) // Ten times as long as it takes to finish alone.
	ok(t, errors.Join(r.start(r.join(0), r.stores[0])(), second()))
	r.wantStored(2, 2)
}

func TestFolderOfAnotherCrawlWithTheSameName(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.fan(3)
	r.finish()
	r.stores[0] = r.openStore(t.TempDir())
	r.pages[r.sites[0]+"/0"] = fmt.Sprintf(`<a href="%s/other">x</a>`, r.sites[1])
	r.pages[r.sites[1]+"/other"] = "text"
	r.finish()
	r.wantStored(1, 4)
	r.wantLogged(olderCopy)
}

func TestNewFoldersOrANewNATSRaiseNoAlarm(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(4)
	r.finish()
	r.stores = [2]*storage.Store{r.openStore(t.TempDir()), r.openStore(t.TempDir())}
	r.finish()
	r.replaceNATS()
	r.finish()
	r.wantStored(2, 2)
	r.wantNoAlarm()
}

func TestLinksThatNATSLosesAreSentAgain(t *testing.T) {
	t.Parallel()
	losses := map[string]func(*rig, *Worker){
		"a new server": func(r *rig, _ *Worker) { r.replaceNATS() },
		"deleted":      func(r *rig, w *Worker) { ok(r, w.js.DeleteStream(r.Context(), w.linkStream())) },
		"purged": func(r *rig, w *Worker) {
			stream, err := w.js.Stream(r.Context(), w.linkStream())
			ok(r, err)
			ok(r, stream.Purge(r.Context()))
		},
		"set to discard": func(r *rig, _ *Worker) {
			r.changeStream(func(c *jetstream.StreamConfig) {
				c.Discard, c.MaxBytes, c.MaxMsgSize = jetstream.DiscardOld, 1000, 800
			})
		},
	}
	for name, lose := range losses {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.fan(40)
			w := r.join(0)
			first := r.start(w, r.stores[0])
			r.awaitSent(0, 1)
			lose(r, w)
			ok(t, errors.Join(r.start(r.join(1), r.stores[1])(), first()))
			r.wantStored(1, 40)
			r.wantLogged(lacksLinks)
		})
	}
}

func TestStreamThatDiscardsEverythingIsNamed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.fan(3)
	r.changeStream(func(c *jetstream.StreamConfig) { c.Discard, c.MaxBytes = jetstream.DiscardOld, 10 })
	_, wait := r.startBoth()
	r.wantLogged("its limits")
	r.changeStream(func(c *jetstream.StreamConfig) { c.MaxBytes = noLimit })
	wait()
	r.wantStored(1, 3)
}

func TestConsumersAndBucketsAreMadeAgain(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(20)
	r.crawl.Delay = 100 * time.Millisecond
	workers, wait := r.startBoth()
	eventually(t, "both crawl", func() bool { return r.requests() > 9 })
	admin := workers[0]
	ok(t, admin.js.DeleteConsumer(t.Context(), admin.linkStream(), "shard-1"))
	ok(t, admin.js.DeleteKeyValue(t.Context(), admin.leaseBucket()))
	ok(t, admin.js.DeleteKeyValue(t.Context(), admin.endBucket()))
	wait()
	r.wantStored(10, 10)
	r.wantNoAlarm()
}

func TestSeriesTakesMessagesTwiceAndInAnyOrder(t *testing.T) {
	var links []storage.Link
	for n := range 60 {
		links = append(links, storage.Link{URL: fmt.Sprint("https://a.test/", n)})
	}
	part := func(from, to int) message {
		start := storage.Position{}.After(links[:from]...)
		return message{Start: &start, Links: links[from:to]}
	}
	for seed := range uint64(100) {
		var s series
		order := rand.New(rand.NewPCG(seed, 0)).Perm(38)
		for _, n := range order {
			first := 3 + n%19*3
			s.add(part(first, first+3))
		}
		if s.received.Count != 0 {
			t.Fatalf("seed %d: at %d, although the first message is missing", seed, s.received.Count)
		}
		s.add(part(0, 5))
		if want := (storage.Position{}).After(links...); s.received != want {
			t.Fatalf("seed %d: at %v, want %v", seed, s.received, want)
		}
	}
}

// asReleased strips the stores and the stream of all that the first release did not write.
func (r *rig) asReleased() {
	for shard, store := range r.stores {
		ok(r, store.Close())
		db, err := bolt.Open(filepath.Join(r.dirs[store], "heedbot.db"), 0o600, nil)
		ok(r, err)
		ok(r, db.Update(func(tx *bolt.Tx) error {
			if tx.Bucket([]byte("sent")) == nil {
				return nil
			}
			return errors.Join(tx.DeleteBucket([]byte("sent")), tx.DeleteBucket([]byte("exchange")))
		}))
		ok(r, db.Close())
		r.stores[shard] = r.openStore(r.dirs[store])
	}
	r.changeStream(func(c *jetstream.StreamConfig) { delete(c.Metadata, keptKey) })
}

// recordIdleRun makes a shard's folder one that has run, and was sent nothing.
func (r *rig) recordIdleRun(shard int) {
	idle := storage.Run{First: time.Now(), Ended: time.Now(), Shard: r.join(shard).Place()}
	ok(r, r.stores[shard].Update(func(tx *storage.Tx) { *tx.Run() = idle }))
}

// releasedWithALostFolder returns a crawl that the first release finished, and whose shard 1 has an empty folder.
func releasedWithALostFolder(t *testing.T) *rig {
	r := newRig(t)
	r.chain(6)
	r.finish()
	r.asReleased()
	r.stores[1] = r.openStore(t.TempDir())
	return r
}

func TestReleasedFolders(t *testing.T) {
	t.Parallel()
	t.Run("finished, on a new NATS", func(t *testing.T) {
		t.Parallel()
		r := newRig(t)
		r.chain(4)
		r.finish()
		r.asReleased()
		r.replaceNATS()
		r.finish()
		r.wantNoAlarm()
	})
	t.Run("one is lost", func(t *testing.T) {
		t.Parallel()
		r := releasedWithALostFolder(t)
		r.finish()
		r.wantStored(3, 3)
		r.wantLogged(refetches)
	})
	t.Run("one that sends no links is set back", func(t *testing.T) {
		t.Parallel()
		r := newRig(t)
		r.fan(3)
		r.recordIdleRun(1)
		r.asReleased()
		older := r.backup(1)
		r.finish()
		r.asReleased()

		r.pages[r.sites[0]+"/later"] = fmt.Sprintf(`<p>later</p><a href="%s/later">x</a>`, r.sites[1])
		r.pages[r.sites[1]+"/later"] = "after the upgrade"
		r.crawl.Seeds = append(r.crawl.Seeds, crawler.Seed{URL: r.sites[0] + "/later", Reach: r.crawl.Seeds[0].Reach})
		r.finish()
		r.wantNoAlarm()

		r.stores[1] = r.openStore(older)
		r.finish()
		r.wantStored(2, 4)
	})
	for killed := range 2 {
		t.Run(fmt.Sprint("shard ", killed, " is killed, and the stream is lost"), func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.chain(6)
			r.runAlone(0, 1)
			r.recordIdleRun(1)
			ok(t, r.stores[killed].Update(func(tx *storage.Tx) { tx.Run().Ended = time.Time{} }))
			r.asReleased()
			r.replaceNATS()
			r.finish()
			r.wantStored(3, 3)
		})
	}
}

// slowDisk is an observer that holds up the writer after each commit.
type slowDisk time.Duration

func (slowDisk) Requested(int, int64, time.Duration) {}
func (d slowDisk) Committed(time.Duration)           { time.Sleep(time.Duration(d)) }

func TestTimeLimitMayInterruptARecovery(t *testing.T) {
	t.Parallel()
	r := releasedWithALostFolder(t)
	second := r.start(r.join(1), r.stores[1])
	r.crawl.MaxTime, r.crawl.Observer = leaseLife/2, slowDisk(leaseLife*3/4)
	ok(t, r.start(r.join(0), r.stores[0])())
	r.crawl.MaxTime, r.crawl.Observer = 0, nil
	ok(t, errors.Join(r.start(r.join(0), r.stores[0])(), second()))
	r.wantStored(3, 3)
}
