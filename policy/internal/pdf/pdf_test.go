package pdf

import (
	"slices"
	"testing"

	"github.com/heedbot/heedbot/policy/internal/pdf/pdftest"
)

func TestReadsAnEncryptedFile(t *testing.T) {
	doc := pdftest.Text("The harbour is quiet.")
	doc.Title, doc.XMP, doc.Encryption = "Härbour", pdftest.XMP("<a>1</a>"), &pdftest.Encryption{NoCopy: true}
	doc.Pages[0].Links = []string{"https://example.org/"}
	file, err := Read(t.Context(), doc.Bytes(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if file.Title != doc.Title || !file.NoCopy || string(file.Metadata[0]) != doc.XMP || !slices.Equal(file.Links, doc.Pages[0].Links) || file.Paragraphs[0].Text != "The harbour is quiet." {
		t.Errorf("got %+v", file)
	}
}
