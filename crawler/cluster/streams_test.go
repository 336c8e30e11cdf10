package cluster

import (
	"errors"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"
)

func account(jetStream, permissions string) string {
	return `accounts: {A: {jetstream: {` + jetStream + `}, users: [{user: bot, password: s3cret, permissions: {` + permissions + `}}]}}`
}

func TestLimitsOfNATSAreMet(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]string{
		"a size is required":    account("max_bytes_required: true", ""),
		"of a small account":    account("max_bytes_required: true, max_file: 300K", ""),
		"and must be small":     account("max_bytes_required: true, disk_max_stream_bytes: 100K", ""),
		"small payloads":        account("", "") + "\nmax_payload: 1500",
		"the least permissions": account("", `publish: ["heedbot.test.>", "$JS.>", "$KV.>", "_INBOX.>"], subscribe: ["heedbot.test.>", "_INBOX.>"]`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, config)
			r.fan(40)
			r.finish()
			r.wantStored(1, 40)
			r.wantNoAlarm()
		})
	}
}

func TestRefusalsOfNATSAreQuoted(t *testing.T) {
	t.Parallel()
	for want, config := range map[string]string{
		"maximum number of streams reached":     account("max_streams: 2", ""),
		"insufficient storage resources":        account("max_file: 1K", ""),
		`Publish to "$JS.API.STREAM.INFO`:       account("", `publish: {deny: "$JS.API.>"}`),
		`Publish to "$KV.heedbot_test_leases`:   account("", `publish: {deny: "$KV.>"}`),
		`Publish to "heedbot.test.links.1"`:     account("", `publish: {deny: "heedbot.test.links.*"}`),
		`Subscription to "heedbot.test.turn.0"`: account("", `subscribe: {deny: "heedbot.>"}`),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, config)
			r.fan(1)
			w, err := Join(t.Context(), r.config(0))
			if err == nil {
				defer w.Close()
				err = r.start(w, r.stores[0])()
			}
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestRefusedConsumerIsQuotedAndTriedAgain(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(4)
	admin := r.join(0)
	_, err := admin.js.CreateConsumer(t.Context(), admin.linkStream(), jetstream.ConsumerConfig{Durable: "other", FilterSubject: admin.subject("links", 1)})
	ok(t, err)
	_, wait := r.startBoth()
	r.wantLogged("filtered consumer not unique")
	ok(t, admin.js.DeleteConsumer(t.Context(), admin.linkStream(), "other"))
	wait()
	r.wantStored(2, 2)
}

func TestMissingConnectionIsNotCalledAFullBuffer(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	w := r.join(0)
	r.nats.Shutdown()
	eventually(t, "the worker notices", func() bool { return !w.conn.IsConnected() })
	if err := w.explain(w.publishMessage(t.Context(), 1, message{})); strings.Contains(err.Error(), "buffer") {
		t.Errorf("got %v", err)
	}
}

func TestStreamThatAnOperatorMade(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.chain(4)
	admin := r.join(0)
	remake := func(retention jetstream.RetentionPolicy) {
		ok(t, admin.js.DeleteStream(t.Context(), admin.linkStream()))
		_, err := admin.js.CreateStream(t.Context(), jetstream.StreamConfig{Name: admin.linkStream(), Subjects: []string{admin.linkSubjects()}, Retention: retention})
		ok(t, err)
	}
	remake(jetstream.LimitsPolicy)
	if _, err := Join(t.Context(), r.config(0)); !errors.Is(err, errUnusable) {
		t.Errorf("got %v", err)
	}
	remake(jetstream.WorkQueuePolicy)
	r.finish()
	r.wantStored(2, 2)
}
