package storage

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/heedbot/heedbot/policy"
)

var flips = flag.Int("flips", 150, "how many bits TestAnyFlippedBit tries")

func siteFile(t testing.TB, origin string, kind policy.FileKind, status int, body string) SiteFile {
	t.Helper()
	file, err := policy.ParseFile(policy.FileRef{Kind: kind, URL: origin + "/" + string(kind)}, status, []byte(body))
	ok(t, err)
	return SiteFile{Origin: origin, Fetched: noon, File: file, Status: status}
}

// visit stores a page as a crawl does: seen, queued, done.
func visit(t testing.TB, tx *Tx, p Page, html string) {
	tx.seen.note(urlKey(p.URL), sighting{depth: 1, seed: 1})
	p.Seed = 1
	p.Depth = 1
	tx.Store(p, permit(t, p.URL, html))
}

func noise(dice *rand.Rand, words int) string {
	var b strings.Builder
	for range words {
		fmt.Fprintf(&b, "%x ", dice.Uint32())
	}
	return b.String()
}

// lived returns the file of a closed store that has some of everything, and has been through many commits.
func lived(t testing.TB) []byte {
	s, dice := filled(t, 0), rand.New(rand.NewPCG(1, 1))
	ok(t, s.Update(func(tx *Tx) {
		*tx.Run() = Run{First: noon, Started: noon, Ended: noon, Disabled: []policy.Signal{policy.SignalTDMRep}}
		tx.Seed("https://h0.test/")
	}))
	for round := range 12 {
		ok(t, s.Update(func(tx *Tx) {
			origin := fmt.Sprintf("https://h%d.test", round%3)
			robots := siteFile(t, origin, policy.FileRobots, http.StatusOK, "User-agent: *\nDisallow: /shut\n")
			tx.SaveFile(robots)
			for n := range 12 {
				url := fmt.Sprintf("%s/%d", origin, (round/3*10+n)%36)
				page := Page{URL: url, Date: noon.Add(time.Duration(round) * time.Hour), Basis: NewBasis([]SiteFile{robots})}
				visit(t, tx, page, fmt.Sprintf("<title>Title of %s</title><p>%s", url, noise(dice, 20+dice.IntN(3)*dice.IntN(400))))
				tx.Discover(Task{URL: fmt.Sprintf("%s/later/%d/%d", origin, round, n), Seed: 1, Depth: 2, Class: ClassNew})
			}
		}))
	}
	_, err := s.Forget(ForgetRequest{Takedowns: []Takedown{"h1.test/7", "never.test"}})
	ok(t, err)
	ok(t, s.Close())
	file, err := os.ReadFile(s.db.path)
	ok(t, err)
	return file
}

func folderWith(t testing.TB, file []byte) string {
	dir := t.TempDir()
	ok(t, os.WriteFile(filepath.Join(dir, fileName), file, 0o600))
	return dir
}

// contents is all that a user would miss.
type contents struct {
	rows      map[string]Document
	takedowns []Takedown
	summary   Summary
	damaged   bool
}

func read(t testing.TB, s *Store) contents {
	t.Helper()
	c := contents{rows: map[string]Document{}}
	note := func(err error) {
		t.Helper()
		if err != nil && (!errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "heedbot repair")) {
			t.Fatal(err)
		}
		c.damaged = c.damaged || err != nil
	}
	for doc, err := range Documents(s) {
		note(err)
		if _, twice := c.rows[doc.URL]; twice {
			t.Fatalf("%s came twice", doc.URL)
		}
		if err == nil {
			c.rows[doc.URL] = doc
		}
	}
	var err error
	c.takedowns, err = s.Takedowns()
	note(err)
	c.summary, err = s.Summary()
	note(err)
	return c
}

func readFile(t testing.TB, file []byte) contents {
	s, err := Open(folderWith(t, file))
	ok(t, err)
	defer s.Close()
	return read(t, s)
}

// missing fails if any row has changed, and returns the URLs of those that are gone.
func (c contents) missing(t testing.TB, from contents) (urls []string) {
	t.Helper()
	for url, row := range c.rows {
		if !reflect.DeepEqual(row, from.rows[url]) {
			t.Fatalf("the row of %s has changed to %+v", url, row)
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(from.rows)), func(url string) bool { return c.rows[url].URL != "" })
}

// aimAt picks a byte that is in use. Half are in the headers and tables of pages, where a wrong bit does most harm.
func aimAt(dice *rand.Rand, file []byte) int {
	size := os.Getpagesize()
	for {
		page := dice.IntN(len(file)/size) * size
		used := len(bytes.TrimRight(file[page:page+size], "\x00"))
		if used == 0 {
			continue
		}
		if dice.IntN(2) == 0 {
			used = min(used, 80)
		}
		return page + dice.IntN(used)
	}
}

func TestAnyFlippedBit(t *testing.T) {
	whole := lived(t)
	original := readFile(t, whole)
	dice := rand.New(rand.NewPCG(2, 2))
	for range *flips {
		at, bit := aimAt(dice, whole), dice.IntN(8)
		t.Run(fmt.Sprintf("byte %d bit %d", at, bit), func(t *testing.T) {
			t.Parallel()
			file := bytes.Clone(whole)
			file[at] ^= 1 << bit
			if lost := survive(t, file, original); lost > 1 {
				t.Errorf("one bit cost %d pages", lost)
			}
		})
	}
}

func TestAnyLostPage(t *testing.T) {
	whole := lived(t)
	original := readFile(t, whole)
	size := os.Getpagesize()
	for at := 0; at < len(whole); at += size {
		isUsed := bytes.Count(whole[at:at+size], []byte{0}) < size
		holdsText := bytes.Contains(whole[at:at+size], frameMagic) || !bytes.HasPrefix(whole[at+2:], make([]byte, 6))
		// Most pages are alike, and hold text.
		if !isUsed || holdsText && at/size%8 != 0 {
			continue
		}
		t.Run(fmt.Sprint("page ", at/size), func(t *testing.T) {
			t.Parallel()
			file := bytes.Clone(whole)
			clear(file[at : at+size])
			if lost := survive(t, file, original); lost > size/200 {
				t.Errorf("one page of the file cost %d", lost)
			}
		})
	}
}

// survive reads a damaged store, takes a host down in it, and repairs it. It returns how many pages that lost.
func survive(t *testing.T, file []byte, original contents) (lost int) {
	dir := folderWith(t, file)
	if s, err := Open(dir); err == nil {
		got := read(t, s)
		ok(t, s.Close())
		if missing := got.missing(t, original); len(missing) > 0 && !got.damaged {
			t.Errorf("%q went missing, and nothing said so", missing)
		}
	} else if !errors.Is(err, ErrDamaged) {
		t.Fatal(err)
	}

	s, err := Salvage(dir)
	ok(t, err)
	defer s.Close()
	request := ForgetRequest{Takedowns: []Takedown{"h2.test"}}
	_, forgetErr := s.Forget(request)
	if forgetErr != nil && !errors.Is(forgetErr, ErrDamaged) {
		t.Fatal(forgetErr)
	}
	if forgetErr == nil && holds(t, dir, "Title of https://h2.test") {
		t.Error("the takedown has left text in the file")
	}
	repaired, err := s.Repair(RepairRequest{})
	ok(t, err)
	_, err = s.Forget(request)
	ok(t, err)

	got := read(t, s)
	if got.damaged || repaired.TakedownsLost || holds(t, dir, "Title of https://h2.test") {
		t.Errorf("the repair has not made it whole: %+v", repaired)
	}
	if want := []Takedown{"h1.test/7", "h2.test", "never.test"}; !slices.Equal(got.takedowns, want) {
		t.Errorf("the takedowns are %q", got.takedowns)
	}
	if run := got.summary.Run; !run.First.Equal(noon) || len(run.Disabled) != 1 || got.summary.Stored != len(got.rows) {
		t.Errorf("the summary is %+v", got.summary)
	}
	for _, url := range got.missing(t, original) {
		if HostOf(url) == "h2.test" {
			continue
		}
		lost++
		record, err := s.Lookup(url)
		ok(t, err)
		if !record.Queued || !slices.Contains(repaired.Lost, url) {
			t.Errorf("%s is lost, but not named and queued: %+v", url, repaired)
		}
	}
	const waiting = 2 * 4 * 12
	if got.summary.Queued != waiting+lost {
		t.Errorf("%d are queued, want %d: %+v", got.summary.Queued, waiting+lost, repaired)
	}
	ok(t, s.db.bolt.View(func(tx *bolt.Tx) error { return <-tx.Check() }))
	return lost
}

// holds reports whether any file in a folder has some text that is not compressed, such as a title.
func holds(t testing.TB, dir, text string) bool {
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	ok(t, err)
	return slices.ContainsFunc(files, func(file string) bool {
		data, _ := os.ReadFile(file)
		return bytes.Contains(data, []byte(text))
	})
}

// Format 1 has no seals, so a wrong bit may change a record. It must still do no more than that.
func TestAnyFlippedBitInFormat1(t *testing.T) {
	whole := released(t, 1)
	dice := rand.New(rand.NewPCG(3, 3))
	for range *flips / 2 {
		at, bit := aimAt(dice, whole), dice.IntN(8)
		t.Run(fmt.Sprintf("byte %d bit %d", at, bit), func(t *testing.T) {
			t.Parallel()
			file := bytes.Clone(whole)
			file[at] ^= 1 << bit
			s, err := Salvage(folderWith(t, file))
			ok(t, err)
			defer s.Close()
			read(t, s)
			repaired, err := s.Repair(RepairRequest{})
			ok(t, err)
			got := read(t, s)
			if got.damaged || len(got.rows)+got.summary.Queued < 3 {
				t.Errorf("%d rows are left: %+v", len(got.rows), repaired)
			}
			if !slices.Contains(got.takedowns, "127.77.0.1:43261/taken") {
				t.Errorf("the takedowns are %q", got.takedowns)
			}
		})
	}
}

func TestFileCutShortKeepsWhatIsLeft(t *testing.T) {
	whole := lived(t)
	original := readFile(t, whole)
	used := len(bytes.TrimRight(whole, "\x00"))
	for _, tenths := range []int{3, 6, 9} {
		s, err := Salvage(folderWith(t, whole[:used*tenths/10]))
		ok(t, err)
		defer s.Close()
		repaired, err := s.Repair(RepairRequest{})
		ok(t, err)
		got := read(t, s)
		gone := got.missing(t, original)
		if got.damaged || tenths == 9 && len(got.rows) == 0 {
			t.Errorf("%d tenths leave %d rows, and lose %d", tenths, len(got.rows), len(gone))
		}
		if len(got.takedowns) < 2 && !repaired.TakedownsLost {
			t.Errorf("%d tenths leave the takedowns %q, and nothing says so", tenths, got.takedowns)
		}
	}
}

func TestBothMetasLost(t *testing.T) {
	file := lived(t)
	original := readFile(t, file)
	clear(file[:2*os.Getpagesize()])
	s, err := Salvage(folderWith(t, file))
	ok(t, err)
	defer s.Close()
	if _, err := s.Repair(RepairRequest{Cautious: true}); !errors.Is(err, ErrDamaged) {
		t.Fatalf("a cautious repair gave %v", err)
	}
	repaired, err := s.Repair(RepairRequest{})
	ok(t, err)
	got := read(t, s)
	if gone := got.missing(t, original); len(gone) > 0 || repaired.Doubtful < len(got.rows) || !slices.Equal(got.takedowns, original.takedowns) {
		t.Errorf("gone: %q; %+v", gone, repaired)
	}
}

func TestRepairLeavesAFileWithNothingInItAlone(t *testing.T) {
	for _, file := range [][]byte{nil, bytes.Repeat([]byte("text\n"), 9000), lived(t)[:2*os.Getpagesize()]} {
		s, err := Salvage(folderWith(t, file))
		ok(t, err)
		_, err = s.Repair(RepairRequest{})
		ok(t, s.Close())
		if after, _ := os.ReadFile(s.db.path); err == nil || !strings.Contains(err.Error(), "nothing can be read") || !bytes.Equal(after, file) {
			t.Errorf("got %v; unchanged: %v", err, bytes.Equal(after, file))
		}
	}
}

func TestTakedownLostInBothPlacesIsReported(t *testing.T) {
	s, err := Edit(folderWith(t, bytes.ReplaceAll(lived(t), []byte("never.test"), []byte("never.tesu"))))
	ok(t, err)
	defer s.Close()
	if _, err := s.Repair(RepairRequest{Cautious: true}); err == nil || !strings.Contains(err.Error(), "takedowns") {
		t.Errorf("a cautious repair gave %v", err)
	}
	if repaired, err := s.Repair(RepairRequest{}); err != nil || !repaired.TakedownsLost {
		t.Errorf("got %+v, %v", repaired, err)
	}
}

func TestWithdrawalOfALostPageReachesTheLedger(t *testing.T) {
	const url = "https://h0.test/35"
	s, err := Edit(folderWith(t, bytes.ReplaceAll(lived(t), []byte("Title of "+url), []byte("Tytle of "+url))))
	ok(t, err)
	defer s.Close()
	if err := s.Backup(t.Context(), t.TempDir()); err == nil || !strings.Contains(err.Error(), url) {
		t.Errorf("a backup gave %v", err)
	}
	_, err = s.Repair(RepairRequest{})
	ok(t, err)
	ok(t, s.Update(func(tx *Tx) { tx.Fail(Page{URL: url, Outcome: Failed, Status: http.StatusBadGateway}) }))
	ok(t, s.Update(func(tx *Tx) { tx.Decide(Page{URL: url}.RefusedUnasked(policy.Reason{Signal: policy.SignalRobots})) }))
	if removals, err := s.RemovalsAfter(1); err != nil || len(removals) != 1 || removals[0].Signal != "robots.txt" {
		t.Errorf("got %+v, %v", removals, err)
	}
}

func TestRepairGivesFreeSpaceBack(t *testing.T) {
	s, err := Edit(folderWith(t, lived(t)))
	ok(t, err)
	defer s.Close()
	_, err = s.Forget(ForgetRequest{Takedowns: []Takedown{"h1.test", "h2.test"}})
	ok(t, err)
	repaired, err := s.Repair(RepairRequest{})
	ok(t, err)
	if info, _ := os.Stat(s.db.path); repaired.FoundDamage() || info.Size() > repaired.Before/2 {
		t.Errorf("%d bytes are left: %+v", info.Size(), repaired)
	}
}

func TestTakedownDoesNotTrustAnOldDecisionsNumber(t *testing.T) {
	// The decision on /listed now names the document of /cut.
	s, err := Edit(folderWith(t, bytes.ReplaceAll(released(t, 1), []byte(`"document":2`), []byte(`"document":3`))))
	ok(t, err)
	defer s.Close()
	if _, err := s.Forget(ForgetRequest{Takedowns: []Takedown{"127.77.0.1:43261/listed"}}); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
	repaired, err := s.Repair(RepairRequest{})
	ok(t, err)
	if holds(t, s.db.dir, "Listed text") || len(repaired.Lost) != 2 {
		t.Errorf("got %+v", repaired)
	}
}

func TestLostHistoryIsOwnedUpTo(t *testing.T) {
	const url = "https://h1.test/7"
	s, err := Edit(folderWith(t, lived(t)))
	ok(t, err)
	defer s.Close()
	ok(t, s.Update(func(tx *Tx) { eraseHistory(tx.view, url) }))
	if changes, err := s.History(url); err != nil || len(changes) != 1 || !changes[0].AfterLoss {
		t.Errorf("got %+v, %v", changes, err)
	}
}
