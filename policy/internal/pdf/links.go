package pdf

import (
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	maxLinks     = 5000
	maxLinkBytes = 2048
)

// A linkSet holds a file's first URIs, each once.
type linkSet struct {
	list []string
	seen map[string]bool
}

func (s *linkSet) isFull() bool { return len(s.list) >= maxLinks }

func (s *linkSet) add(uri string) {
	if uri == "" || len(uri) > maxLinkBytes || s.seen[uri] {
		return
	}
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	s.seen[uri] = true
	s.list = append(s.list, uri)
}

// addLinks adds the URIs of a page's link annotations.
func (d document) addLinks(links *linkSet, page requests.Page) error {
	for position := 0; !links.isFull(); {
		next, err := d.pdfium.FPDFLink_Enumerate(&requests.FPDFLink_Enumerate{Page: page, StartPos: position})
		if err != nil {
			return ErrUnreadable
		}
		if next.Link == nil || next.NextStartPos == nil {
			break
		}
		links.add(d.uriOf(*next.Link))
		position = *next.NextStartPos
	}
	return nil
}

// uriOf returns "" for a link that leads elsewhere in the file.
func (d document) uriOf(link references.FPDF_LINK) string {
	action, err := d.pdfium.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: link})
	if err != nil || action.Action == nil {
		return ""
	}
	uri, err := d.pdfium.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: d.ref, Action: *action.Action})
	if err != nil || uri.URIPath == nil {
		return ""
	}
	return *uri.URIPath
}
