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
	if newFingerprint(&one, 0).text != newFingerprint(&mirror, 0).text || bandHashes(one.Text) != bandHashes(mirror.Text) {
		t.Error("two copies of a page differ by the URLs of their links")
	}
	if code, _ := detect(one.Text, ""); code != "de" {
		t.Errorf("the language is %q", code)
	}
}
