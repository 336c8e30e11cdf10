package named

import (
	"fmt"
	"slices"
	"testing"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// A countingReader counts the decisions that are read.
type countingReader struct {
	storage.Reader
	read int
}

func (r *countingReader) PagesAfter(url string) ([]storage.Page, error) {
	pages, err := r.Reader.PagesAfter(url)
	r.read += len(pages)
	return pages, err
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestASetFindsWhatItsNamesCoverAndReadsLittleElse(t *testing.T) {
	urls := []string{
		"http://a.test/", "https://a.test/", "http://a.test/blog", "https://a.test/blog/1", "http://a.test/blog?p=1", "http://a.test/blogroll",
		"http://a.test/%62log/2", "http://a.test/bl%6fg/3", "http://a.test/~me/1", "http://a.test/%7Eme/2", "http://a.test/%c3%a9", "https://a.test/%C3%A9/1",
		"http://a.test:81/", "http://a.test:81/blog", "http://a.test:810/blog", "http://www.a.test/blog", "http://nota.test/blog", "http://[::1]/blog",
	}
	for n := range 1000 {
		for _, folder := range []string{"a", "bk", "c"} {
			urls = append(urls, fmt.Sprint("http://a.test/", folder, "/", n))
		}
	}
	store, err := storage.Create(t.TempDir())
	ok(t, err)
	defer store.Close()
	rules, err := policy.New(policy.Options{})
	ok(t, err)
	ok(t, store.Update(func(tx *storage.Tx) {
		for _, url := range urls {
			tx.Store(storage.Page{URL: url}, rules.Site().Judge(policy.Page{URL: url, Body: []byte("text")}).Permitted)
		}
		tx.Decide(storage.Page{URL: "http://a.test/blog/gone", Outcome: storage.Failed})
	}))

	for _, names := range [][]storage.Takedown{
		nil, {"a.test"}, {"*.a.test"}, {"a.test/"}, {"a.test/blog"}, {"a.test/~me"}, {"a.test/%C3%A9"}, {"a.test:81/"}, {"a.test/c/7"},
		{"a.test/bk"}, {"absent.test"}, {"[::1]/blog"}, {"a.test/blog", "a.test/blog/1", "a.test/c/999", "nota.test"},
	} {
		want := slices.DeleteFunc(slices.Clone(urls), func(url string) bool { return names != nil && !anyCovers(names, url) })
		reader := &countingReader{Reader: store}
		var got []string
		for p, err := range NewSet(names...).Stored(reader) {
			ok(t, err)
			got = append(got, p.URL)
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("%q: found %d documents, want %d", names, len(got), len(want))
		}
		if extra := reader.read - len(want); extra > 1500 {
			t.Errorf("%q: read %d other decisions", names, extra)
		}
	}
}
