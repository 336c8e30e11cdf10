package policy_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/policy/internal/pdf/pdftest"
)

func pdfPage(doc pdftest.Document, header ...string) policy.Page {
	page := policy.Page{URL: pageURL, Header: http.Header{"Content-Type": {"application/pdf"}}, Body: doc.Bytes()}
	for _, line := range header {
		name, value, _ := strings.Cut(line, ": ")
		page.Header.Set(name, value)
	}
	return page
}

func TestPDFs(t *testing.T) {
	const reserved = `<tdm:reservation xmlns:tdm="http://www.w3.org/ns/tdmrep/">1</tdm:reservation>`
	secret := func(xmp string, encryption *pdftest.Encryption) pdftest.Document {
		doc := pdftest.Text("DROP the pilots board at the outer buoy.")
		doc.Title = "DROP"
		doc.XMP = pdftest.XMP(xmp)
		doc.Encryption = encryption
		return doc
	}
	open := pdftest.Text("# KEEP <b> the *pilots* board at the outer buoy.")
	open.Title = "Pilots"
	open.Pages[0].Links = []string{"../next", "mailto:a@example.org"}
	stored := map[string]string{"text": `\# KEEP \<b> the \*pilots`, "title": "Pilots", "links": "https://example.org/next", "flag": ""}
	scan := pdftest.Document{Pages: []pdftest.Page{{Scanned: true}}}
	reservedScan := scan
	reservedScan.XMP = pdftest.XMP(reserved)

	for name, c := range map[string]struct {
		page  policy.Page
		aiTxt string
		want  map[string]string
	}{
		"text that is no markup":  {page: pdfPage(open), want: stored},
		"served as plain text":    {page: pdfPage(open, "Content-Type: text/plain"), want: stored},
		"ai.txt for other types":  {page: pdfPage(open), aiTxt: "Disallow: *.html", want: stored},
		"ai.txt for PDFs":         {page: pdfPage(secret("", nil)), aiTxt: "Disallow: *.pdf", want: map[string]string{"refused_by": "ai.txt"}},
		"nofollow":                {page: pdfPage(open, "X-Robots-Tag: nofollow"), want: map[string]string{"text": "KEEP", "links": ""}},
		"a header":                {page: pdfPage(secret("", nil), "X-Robots-Tag: noindex"), want: map[string]string{"refused_by": "directives"}},
		"encrypted metadata":      {page: pdfPage(secret(reserved, &pdftest.Encryption{OwnerPassword: "o"})), want: map[string]string{"reasons": "tdmrep xmp"}},
		"no copying":              {page: pdfPage(secret("", &pdftest.Encryption{OwnerPassword: "o", NoCopy: true})), want: map[string]string{"refused_by": "no-copy"}},
		"a password":              {page: pdfPage(secret("", &pdftest.Encryption{UserPassword: "u"})), want: map[string]string{"skipped": "password"}},
		"a scan":                  {page: pdfPage(scan), want: map[string]string{"skipped": "OCR"}},
		"a scan that is reserved": {page: pdfPage(reservedScan), want: map[string]string{"refused_by": "tdmrep", "skipped": ""}},
		"a licence": {page: pdfPage(secret("", nil), `Link: </l.xml>; rel="license"; type="application/rsl+xml"`),
			want: map[string]string{"needs": "/l.xml"}},
	} {
		t.Run(name, func(t *testing.T) {
			site := siteWith(t, policy.Options{}, map[policy.FileKind]string{policy.FileAITxt: "User-agent: *\n" + c.aiTxt})
			wantFields(t, site.ReadingPDF(t.Context()).Judge(c.page), c.want)
		})
	}
}

func TestPDFIsReadOnlyOnRequest(t *testing.T) {
	site := openSite(t, policy.Options{})
	for _, contentType := range []string{"application/pdf", "text/plain", "text/html", ""} {
		v := site.Judge(pdfPage(pdftest.Text("DROP"), "Content-Type: "+contentType))
		if v.Store || v.Unread != policy.UnreadPDF || v.Skipped != "media type application/pdf" {
			t.Errorf("as %q: %+v", contentType, v)
		}
	}
	if v := site.Judge(pdfPage(pdftest.Text("DROP"), "X-Robots-Tag: noai")); v.Unread != "" {
		t.Error("a refused PDF counts as one that is still to be read")
	}
	afterWarning := pdfPage(pdftest.Text("DROP"), "Content-Type: text/html")
	afterWarning.Body = append([]byte("<b>Warning</b>: headers already sent\n"), afterWarning.Body...)
	if v := site.Judge(afterWarning); v.Unread != policy.UnreadPDF {
		t.Errorf("after a warning: %+v", v)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if v := site.ReadingPDF(stopped).Judge(pdfPage(pdftest.Text("DROP"))); v.Store || v.NoText {
		t.Errorf("after the end of its context: %+v", v)
	}
}

func TestIsPDFWithoutTheBody(t *testing.T) {
	for _, c := range []struct {
		path, contentType, disposition string
		want                           bool
	}{
		{"/a", "Application/PDF; q=1", "", true},
		{"/a.PDF?v=2", "application/octet-stream", "", true},
		{"/get", "application/octet-stream", `attachment; filename="a.pdf"`, true},
		{"/get", "application/octet-stream", `attachment; filename=My paper (1).pdf`, true},
		{"/a.zip", "application/octet-stream", "", false},
		{"/a.pdf", "text/html", "", false},
	} {
		page := policy.Page{URL: "https://example.org" + c.path, Header: http.Header{"Content-Type": {c.contentType}, "Content-Disposition": {c.disposition}}}
		if page.IsPDF() != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestAITxtMayPermitPDFsAlone(t *testing.T) {
	site := siteWith(t, policy.Options{}, map[policy.FileKind]string{policy.FileAITxt: "User-agent: *\nDisallow: *.html\nDisallow: *.txt"})
	if !site.Access("https://example.org/a.pdf").Fetch || site.Access("https://example.org/a").Fetch {
		t.Error("only the URL that names a PDF is worth a request")
	}
}
