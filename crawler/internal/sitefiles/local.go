package sitefiles

import (
	"net/http"

	"github.com/heedbot/heedbot/policy"
)

// Local is a site's files as found on this machine, by kind. One licence stands for all that are named.
type Local map[policy.FileKind][]byte

// Supply gives an origin the files that it needs before url can be judged.
func (l Local) Supply(o *Origin, url string) {
	for l.Bring(o, o.Site().Needs(url)) {
		// A robots.txt says which other files are needed, so ask again.
	}
}

// Bring gives an origin those of the files that it can, and reports whether there were any.
// A file that is not there counts as empty. A licence that is not there stays unread, because it may refuse.
func (l Local) Bring(o *Origin, refs []policy.FileRef) (brought bool) {
	for _, ref := range refs {
		body, present := l[ref.Kind]
		if !present && ref.Kind == policy.FileRSL || o.File(ref) != nil {
			continue
		}
		file, err := policy.ParseFile(ref, http.StatusOK, body)
		if err == nil {
			o.Keep(file, 0, "")
			brought = true
		}
	}
	return brought
}
