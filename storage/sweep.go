package storage

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/policy"
)

// sampleSize bounds [Forgotten.Sample].
const sampleSize = 20

// A takedownSet holds the takedowns of one request.
type takedownSet map[Takedown]bool

// covering returns the takedown that covers url, if the set has one.
func (set takedownSet) covering(url string) (Takedown, bool) {
	return coveredBy(url, func(t Takedown) bool { return set[t] })
}

// sweep applies a request to the pages of every host that its takedowns touch,
// and adds the results to f.
func (s *Store) sweep(r ForgetRequest, f *Forgotten) error {
	asked := takedownSet{}
	for _, t := range r.Takedowns {
		asked[t] = true
	}
	hosts, err := s.hostsOf(asked)
	if err != nil {
		return err
	}
	for _, host := range hosts {
		if err := s.sweepHost(host, asked, r, f); err != nil {
			return err
		}
	}
	if r.DryRun || r.Undo {
		return nil
	}
	return s.Update(func(tx *Tx) { tx.settleTakedowns(asked) })
}

// sweepHost goes through a host's pages, a chunk to a transaction.
func (s *Store) sweepHost(host string, asked takedownSet, r ForgetRequest, f *Forgotten) error {
	after := ""
	for {
		err := s.Update(func(tx *Tx) {
			var records []*pageRecord
			records, after = tx.pagesOf(host, after)
			for _, record := range records {
				by, covered := asked.covering(record.URL)
				if !covered {
					continue
				}
				if counts := tx.takeDown(record, by, r); counts {
					f.add(record.URL)
				}
			}
		})
		if err != nil || after == "" {
			return err
		}
	}
}

func (f *Forgotten) add(url string) {
	f.Documents++
	if len(f.Sample) < sampleSize {
		f.Sample = append(f.Sample, url)
	}
}

// settleTakedowns records that the documents of these takedowns are all erased,
// and notes in the summary whether any other takedown is still pending.
func (tx *Tx) settleTakedowns(done takedownSet) {
	bucket := tx.btx.Bucket(takedownBucket)
	for t := range done {
		if bucket.Get([]byte(t)) != nil {
			tx.check(bucket.Put([]byte(t), settled))
		}
	}
	anyPending := false
	tx.check(each(bucket, nil, nil, func(_, v []byte) (bool, error) {
		anyPending = bytes.Equal(v, pending)
		return !anyPending, nil
	}))
	tx.summary.Forgetting = anyPending
}

// hostsOf returns the hosts that the takedowns touch, in order of name.
func (s *Store) hostsOf(asked takedownSet) ([]string, error) {
	hosts := map[string]bool{}
	wildcard := false
	for t := range asked {
		if strings.HasPrefix(string(t), "*.") {
			wildcard = true
		} else {
			hosts[HostOf("http://"+string(t))] = true
		}
	}
	for h, err := range Hosts(s) {
		if err != nil {
			return nil, err
		}
		if !wildcard {
			break
		}
		if _, covered := asked.covering("http://" + h.Name + "/"); covered {
			hosts[h.Name] = true
		}
	}
	return slices.Sorted(maps.Keys(hosts)), nil
}

// takeDown erases a page's document, or with Undo has the page fetched again.
// It reports whether the page counts toward [Forgotten.Documents].
func (tx *Tx) takeDown(record *pageRecord, by Takedown, r ForgetRequest) bool {
	switch {
	case r.Undo:
		if len(record.Reasons) == 0 || record.Reasons[0].Where != WhereForgotten {
			return false
		}
		if !r.DryRun {
			again := *record
			again.Retry = true
			tx.replace(record, &again)
		}
	case !r.DryRun && policy.HoldsMarkedText(record.URL):
		tx.Expunge(record.URL)
		return false
	case record.Document == 0:
		return false
	case !r.DryRun:
		tx.Decide(record.RefusedUnasked(policy.Reason{Signal: policy.SignalOperator, Where: WhereForgotten, Rule: string(by)}))
	}
	return true
}
