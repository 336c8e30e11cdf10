package archive

import (
	"errors"
	"net/http"

	"github.com/heedbot/heedbot/crawler/internal/visit"
	"github.com/heedbot/heedbot/crawler/internal/warc"
)

// ReadReply reads the body of the page's response into buf, if it could be stored. It reports false for the answer to
// a request other than GET, which says nothing of its URL's page, and at damage, of which the next read tells.
func (p *Page) ReadReply(r *warc.Reader, res *warc.Response, buf []byte, maxBytes int64) (reply visit.Reply, isPage bool) {
	wanted := res.Status == 0 || p.WantsBody(res.Status, res.Header)
	if !wanted {
		maxBytes = 0
	}
	body, err := r.Body(buf, maxBytes)
	flaw, isFlawed := errors.AsType[*warc.Unusable](err)
	switch {
	case isFlawed && flaw.NotGET:
		return visit.Reply{}, false
	case isFlawed && wanted:
		return visit.Reply{Outcome: visit.Hopeless, Problem: flaw.Reason, Status: res.Status, Header: res.Header}, true
	case isFlawed || err == nil && !wanted:
		return answer(res.Status, res.Header, nil), true
	}
	return answer(res.Status, res.Header, body), err == nil
}

func answer(status int, header http.Header, body []byte) visit.Reply {
	reply := visit.Reply{Status: status, Header: header, Body: body}
	if problem, isWall := visit.Wall(status, header, body); isWall {
		reply.Outcome = visit.Walled
		reply.Problem = problem
	}
	return reply
}
