package traps

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const site = "http://a.test"

func word(n int) string {
	return strings.Map(func(digit rune) rune { return 'a' + digit - '0' }, fmt.Sprint(n))
}

// taught returns a table that has met 20 barren pages. In the shape, W stands for a word and N for a number.
func taught(shape string) *Table {
	table := Load(nil, "settings", &Memory{})
	for n := range 20 {
		table.Learn(Lesson{URL: site + strings.NewReplacer("W", word(n), "N", fmt.Sprint(n)).Replace(shape)})
	}
	return table
}

func TestOnlyWhatHasVariedIsGeneralised(t *testing.T) {
	for _, c := range []struct{ barren, url, pattern string }{
		{"/w?id=W&do=edit", "/w?id=other&do=edit", "/w?id=*&do=edit"},
		{"/w?id=W&do=edit", "/w?do=edit&id=other", "/w?do=edit&id=*"},
		{"/w?id=W&do=edit", "/w?id=other&do=view", ""},
		{"/w?id=W&do=edit", "/w?id=other", ""},
		{"/w?id=W&do=edit", "/w?id=other&do=edit&page=2", ""},
		{"/w?id=N&type=1", "/w?id=77&type=2", ""},
		{"/w?title=Talk:W", "/w?title=Talk:other", "/w?title=Talk:*"},
		{"/w?title=Talk:W", "/w?title=Help:other", ""},
		{"/tag/W", "/tag/other", "/tag/*"},
		{"/tag/W", "/post/other", ""},
		{"/W/edit", "/other/edit", "/*/edit"},
		{"/W/edit", "/other/", ""},
		{"/reply-N.html", "/reply-77.html", "/reply-*.html"},
		{"/reply-N.html", "/topic-77.html", ""},
		{"/files/W.png", "/files/other.html", ""},
		{"/tag/W", ":8080/tag/other", ""},
	} {
		trap, spared := taught(c.barren).Spare(site+c.url, 1000)
		if spared != (c.pattern != "") || trap.Pattern != c.pattern {
			t.Errorf("after %s, %s is spared: %t, as %q; want %q", c.barren, c.url, spared, trap.Pattern, c.pattern)
		}
	}
}

func TestATableIsKeptOnlyUnderItsOwnSettings(t *testing.T) {
	encoded := taught("/tag/W").encode()
	for settings, want := range map[string]bool{"settings": true, "others": false} {
		if _, spared := Load(encoded, settings, &Memory{}).Spare(site+"/tag/other", 1000); spared != want {
			t.Errorf("under %q: spared is %t", settings, spared)
		}
	}
	if _, spared := Load(encoded[:len(encoded)/2], "settings", &Memory{}).Spare(site+"/tag/other", 1000); spared {
		t.Error("a damaged table spares URLs")
	}
}

func TestATableIsBoundedWhateverTheURLs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	anyURL := func() string {
		url := []byte(site + "/")
		for range random.IntN(80) {
			const alphabet = "/?&=:;,.%ab12"
			url = append(url, alphabet[random.IntN(len(alphabet))])
		}
		return string(url)
	}
	table := Load(nil, "", &Memory{})
	for range 5000 {
		url := anyURL()
		if _, spared := table.Spare(url, 1000); !spared {
			table.Learn(Lesson{URL: url, NewLinks: []string{anyURL(), anyURL()}})
		}
	}
	if size := len(table.encode()); len(table.Groups) > maxGroups || size > 512<<10 {
		t.Errorf("%d groups in %d bytes", len(table.Groups), size)
	}
}

func TestTheSameLinesAreOldTextOnTheSameHost(t *testing.T) {
	var m Memory
	got := []Yield{m.Yield("a.test", "one\ntwo"), m.Yield("a.test", "two\none"), m.Yield("b.test", "one\ntwo")}
	if fmt.Sprint(got) != fmt.Sprint([]Yield{NewText, OldText, NewText}) {
		t.Errorf("the yields are %v", got)
	}
}

func BenchmarkLearn(b *testing.B) {
	table := Load(nil, "", &Memory{})
	n := 0
	for b.Loop() {
		n++
		table.Learn(Lesson{URL: site + "/docs/16/" + word(n) + ".html", Yield: NewText})
		table.Changes()
	}
}
