package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A bus is a connection to one crawl's streams and buckets. Once dial has
// returned it, any goroutine may use it.
type bus struct {
	Config
	conn *nats.Conn
	js   jetstream.JetStream
	// denied holds the first thing that the user's permissions have forbidden.
	denied atomic.Pointer[error]
	// legacyStream says that the stream was made by a version that kept no sent links.
	legacyStream atomic.Bool
}

func (b *bus) subject(kind string, shard int) string {
	return fmt.Sprintf("heedbot.%s.%s.%d", b.Name, kind, shard)
}

// isPeer reports whether a number names one of the other shards.
func (c Config) isPeer(shard int) bool { return 0 <= shard && shard < c.Shards && shard != c.Shard }

// linkStream names the stream that carries links between shards.
func (b *bus) linkStream() string { return "heedbot_" + b.Name + "_links" }

// leaseBucket names the bucket of leases, whose keys lapse unless they are renewed.
func (b *bus) leaseBucket() string { return "heedbot_" + b.Name + "_leases" }

// endBucket names the bucket whose keys last: the record of the latest run's
// end, and the turns at hosts whose owner is not running.
func (b *bus) endBucket() string { return "heedbot_" + b.Name + "_end" }

// withCallTimeout bounds one call to NATS, so that a failed renewal of the lease
// leaves time for another try.
func withCallTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, leaseLife/5)
}

// servers names the servers without any user, password or token.
func (c Config) servers() string {
	var hosts []string
	for server := range strings.SplitSeq(c.NATS, ",") {
		if u, err := url.Parse(strings.TrimSpace(server)); err == nil {
			hosts = append(hosts, u.Scheme+"://"+u.Host)
		}
	}
	return strings.Join(hosts, ", ")
}

func (c Config) options() []nats.Option {
	options := []nats.Option{
		nats.Name(fmt.Sprintf("heedbot %s shard %d", c.Name, c.Shard)),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(leaseLife / 20),
		nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(leaseLife / 2),
		nats.Timeout(leaseLife / 5),
		// A renewal that waited in a buffer would arrive as if it were fresh.
		nats.ReconnectBufSize(-1),
	}
	if user := os.Getenv("NATS_USER"); user != "" {
		options = append(options, nats.UserInfo(user, os.Getenv("NATS_PASSWORD")))
	}
	if token := os.Getenv("NATS_TOKEN"); token != "" {
		options = append(options, nats.Token(token))
	}
	if file := cmp.Or(c.Credentials, os.Getenv("NATS_CREDS")); file != "" {
		options = append(options, nats.UserCredentials(file))
	}
	if file := cmp.Or(c.TLSCA, os.Getenv("NATS_CA")); file != "" {
		options = append(options, nats.RootCAs(file))
	}
	cert := cmp.Or(c.TLSCert, os.Getenv("NATS_CERT"))
	key := cmp.Or(c.TLSKey, os.Getenv("NATS_KEY"))
	if cert != "" || key != "" {
		options = append(options, nats.ClientCert(cert, key))
	}
	return options
}

// dial connects and runs ready, trying for a bounded time.
func dial(ctx context.Context, cfg Config, ready func(*bus, context.Context) error) (*bus, error) {
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	for _, server := range strings.Split(cfg.NATS, ",") {
		if _, err := url.Parse(strings.TrimSpace(server)); err != nil {
			// The parser's own error would quote the URL, password and all.
			return nil, errors.New("a NATS URL is malformed; write it like nats://127.0.0.1:4222")
		}
	}
	b := &bus{Config: cfg}
	patience := 3 * leaseLife / 2
	began := time.Now()
	for attempt := 0; ; attempt++ {
		err := b.connect()
		if err == nil {
			err = ready(b, ctx)
			if err == nil {
				return b, nil
			}
			b.Close()
		}
		switch {
		case b.denial() != nil:
			return nil, b.denial()
		case isFatal(err), errors.Is(err, errNoCrawl):
			return nil, err
		case errors.Is(err, nats.ErrAuthorization), errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("cannot log in to NATS at %s: %w; check the credentials and TLS files", cfg.servers(), err)
		case time.Since(began) > patience && isRefusal(err):
			return nil, fmt.Errorf("NATS at %s refuses: %w; check that the account has JetStream, with room for three streams, and that cluster.replicas is no more than the number of servers", cfg.servers(), err)
		case time.Since(began) > patience:
			return nil, fmt.Errorf("cannot use NATS at %s, after trying for %s: %w; check that it runs, with JetStream (nats-server -js)", cfg.servers(), patience, err)
		case attempt == 0:
			cfg.Log.Warn("waiting for NATS", "at", cfg.servers(), "why", err.Error())
		}
		if !pause(ctx, leaseLife/20) {
			return nil, ctx.Err()
		}
	}
}

func (b *bus) connect() (err error) {
	b.conn, err = nats.Connect(b.NATS, append(b.options(), nats.ErrorHandler(b.noteProblem))...)
	if err != nil {
		return err
	}
	b.js, err = jetstream.New(b.conn)
	return err
}

// noteProblem takes the errors that NATS sends apart from any answer. The call
// that caused one only times out, or seems to have worked.
func (b *bus) noteProblem(_ *nats.Conn, _ *nats.Subscription, err error) {
	if errors.Is(err, nats.ErrPermissionViolation) || errors.Is(err, nats.ErrMaxSubscriptionsExceeded) {
		b.denied.CompareAndSwap(nil, &err)
	}
	b.Log.Debug("NATS", "problem", err.Error())
}

// denial returns an error if NATS has forbidden this user anything.
func (b *bus) denial() error {
	denied := b.denied.Load()
	if denied == nil {
		return nil
	}
	return fmt.Errorf("NATS at %s refuses: %w; let this user publish to heedbot.%[3]s.>, $JS.>, $KV.> and _INBOX.>, and subscribe without limit to heedbot.%[3]s.> and _INBOX.>", b.servers(), *denied, b.Name)
}

// Close ends the connection.
func (b *bus) Close() { b.conn.Close() }

// inBucket opens a bucket and runs use on it, all within one call timeout.
func (b *bus) inBucket(ctx context.Context, name string, use func(context.Context, jetstream.KeyValue) error) error {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	bucket, err := b.js.KeyValue(ctx, name)
	if err != nil {
		return err
	}
	return use(ctx, bucket)
}
