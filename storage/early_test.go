package storage

import (
	"testing"

	"github.com/heedbot/heedbot/policy"
)

func TestWhatTheFirstReleaseLeftUnread(t *testing.T) {
	for _, c := range []struct {
		record pageRecord
		want   policy.Unread
	}{
		{pageRecord{Page: Page{Outcome: Skipped, Detail: "media type application/pdf"}}, policy.UnreadPDF},
		{pageRecord{Page: Page{URL: "http://a.test/b.pdf", Outcome: Skipped, Detail: "media type application/octet-stream"}}, policy.UnreadPDF},
		{pageRecord{Page: Page{Outcome: Skipped, Detail: "media type image/png"}}, ""},
		{pageRecord{Page: Page{Outcome: Skipped, Detail: "no text"}}, policy.UnreadScriptOnly},
		{pageRecord{Page: Page{Outcome: Stored}, Size: 10}, policy.UnreadScriptOnly},
		{pageRecord{Page: Page{Outcome: Stored}, Size: 5000}, policy.UnreadScripts},
		{pageRecord{Page: Page{Outcome: Refused}}, ""},
		{pageRecord{Page: Page{Outcome: Skipped, Detail: "no text"}, BasisID: "later"}, ""},
	} {
		if got := c.record.earlyUnread(); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.record, got, c.want)
		}
	}
}
