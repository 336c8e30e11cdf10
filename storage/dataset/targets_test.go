package dataset

import (
	"strings"
	"testing"

	"github.com/heedbot/heedbot/storage"
)

func TestURLsOfLinksAreNotJudged(t *testing.T) {
	const text = "Die [Lotsen](URL) kommen bei [starkem Wind](URL) an der äußeren [Tonne](URL) an Bord und bringen das Schiff in den Hafen."
	var one, mirror storage.Document
	one.Text = strings.ReplaceAll(text, "URL", `https://example.org/the/pilots?of=the&harbour=\(east\)`)
	mirror.Text = strings.ReplaceAll(text, "URL", "http://mirror.example/")
	near := duplicates{isNear: true}
	a, b := near.signatureOf(&candidate{Document: &one}), near.signatureOf(&candidate{Document: &mirror})
	if a.text != b.text || a.bands != b.bands {
		t.Error("two copies of a page differ by the URLs of their links")
	}
	if code := NewRow(one).Language; code != "de" {
		t.Errorf("the language is %q", code)
	}
}
