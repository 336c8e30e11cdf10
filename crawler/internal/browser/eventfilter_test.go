package browser

import (
	"io"
	"strings"
	"testing"
)

func TestOnlyHugeEventsAreDropped(t *testing.T) {
	huge := strings.Repeat("x", maxEventBytes)
	event, reply := `{"method":"a"}`+"\x00", `{"id":1,"result":"`+huge+`"}`+"\x00"
	all := event + `{"method":"` + huge + huge + `"}` + "\x00" + reply + event
	got, err := io.ReadAll(newEventFilter(io.NopCloser(strings.NewReader(all))))
	if want := event + reply + event; err != nil || string(got) != want {
		t.Errorf("got %d bytes and %v, want %d bytes", len(got), err, len(want))
	}
}
