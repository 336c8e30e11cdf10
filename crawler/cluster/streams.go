package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/storage"
)

// The stream's metadata holds the number of shards, and says whether the version that made it keeps sent links.
const (
	shardsKey = "heedbot_shards"
	keptKey   = "heedbot_keeps_sent"
)

// Where the account limits storage, these are the sizes that are tried first, and the least.
const (
	streamBytes = 1 << 30
	bucketBytes = 2 << 20
	leastBytes  = 16 << 10
)

// errUnusable reports what only an operator can put right, so that waiting is of no use.
var errUnusable = errors.New("NATS cannot be used as it is set up")

func isFatal(err error) bool {
	return errors.Is(err, errUnusable) || errors.Is(err, crawler.ErrWrongShard)
}

// keepStreams makes the stream and buckets again if they go missing, until ctx ends.
func (b *bus) keepStreams(ctx context.Context) error {
	refusals := trouble{bus: b, what: "cannot make the stream or a bucket again"}
	for pause(ctx, leaseLife/5) {
		switch err := b.ensure(ctx); {
		case b.denial() != nil:
			return b.denial()
		case isFatal(err):
			return err
		case err == nil || isRefusal(err): // The lease reports a server that does not answer.
			refusals.note(ctx, err)
		}
	}
	return nil
}

// ensure makes the stream and buckets that are missing. It leaves those that
// exist alone, since an operator may have tuned them.
func (b *bus) ensure(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, leaseLife/2)
	defer cancel()
	// Nothing is made for a worker with the wrong number of shards.
	found := b.checkStream(ctx)
	missing := errors.Is(found, jetstream.ErrStreamNotFound)
	if found != nil && !missing {
		return found
	}
	// The buckets come first, since the stream may get all the room that is left.
	if err := b.ensureBucket(ctx, b.leaseBucket(), leaseLife); err != nil {
		return err
	}
	if err := b.ensureBucket(ctx, b.endBucket(), 0); err != nil || !missing {
		return err
	}
	if err := b.createStream(ctx); err != nil {
		return fmt.Errorf("cannot make the stream %s: %w", b.linkStream(), err)
	}
	return b.checkStream(ctx)
}

func (b *bus) checkStream(ctx context.Context) error {
	stream, err := b.js.Stream(ctx, b.linkStream())
	if err != nil {
		return err
	}
	config := stream.CachedInfo().Config
	// A stream that an operator made has no metadata.
	count, ours := config.Metadata[shardsKey]
	if ours && count != strconv.Itoa(b.Shards) {
		return b.wrongCount(count)
	}
	if config.Retention != jetstream.WorkQueuePolicy || config.NoAck || !b.takesLinks(config.Subjects) {
		return fmt.Errorf("%w: the stream %s is not a work queue that acknowledges %s; delete it and start the workers again, which make it anew and lose nothing",
			errUnusable, b.linkStream(), b.linkSubjects())
	}
	b.legacyStream.Store(ours && config.Metadata[keptKey] == "")
	return nil
}

// lostLegacyStream reports that an earlier version left the crawl unfinished, and that its stream is gone.
func (b *bus) lostLegacyStream(legacy storage.Legacy) bool {
	return legacy.Unfinished && !b.legacyStream.Load()
}

func (b *bus) linkSubjects() string { return "heedbot." + b.Name + ".links.*" }

// takesLinks reports that a stream with these subjects gets the links, and none of the workers' other messages.
func (b *bus) takesLinks(subjects []string) bool {
	return slices.Contains(subjects, b.linkSubjects()) || slices.Contains(subjects, "heedbot."+b.Name+".links.>")
}

func (b *bus) wrongCount(count string) error {
	return fmt.Errorf("%w: the crawl %q has %s shards, not %d; correct the config, or give a new crawl a new name", crawler.ErrWrongShard, b.Name, count, b.Shards)
}

func (b *bus) createStream(ctx context.Context) error {
	return createToFit(b.roomFor(ctx, streamBytes), streamBytes, func(maxBytes int64) error {
		_, err := b.js.CreateStream(ctx, jetstream.StreamConfig{
			Name:      b.linkStream(),
			Subjects:  []string{b.linkSubjects()},
			Replicas:  b.Replicas,
			Retention: jetstream.WorkQueuePolicy,
			MaxBytes:  maxBytes,
			Discard:   jetstream.DiscardNew, // A full stream refuses links, which then wait in their outbox.
			Metadata:  map[string]string{shardsKey: strconv.Itoa(b.Shards), keptKey: "true"},
		})
		return err
	})
}

func (b *bus) ensureBucket(ctx context.Context, name string, life time.Duration) error {
	bucket, err := b.js.KeyValue(ctx, name)
	if err == nil && life > 0 {
		return checkExpiry(ctx, bucket)
	}
	if !errors.Is(err, jetstream.ErrBucketNotFound) {
		return err
	}
	err = createToFit(b.roomFor(ctx, bucketBytes), bucketBytes, func(maxBytes int64) error {
		_, err := b.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, TTL: life, Replicas: b.Replicas, MaxBytes: maxBytes})
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot make the bucket %s: %w", name, err)
	}
	return nil
}

func checkExpiry(ctx context.Context, leases jetstream.KeyValue) error {
	status, err := leases.Status(ctx)
	if err == nil && status.TTL() == 0 {
		return fmt.Errorf("%w: the bucket %s has no TTL, so a dead worker's lease would never end; delete it and start the workers again, which make it anew",
			errUnusable, leases.Bucket())
	}
	return err
}

// noLimit is JetStream's MaxBytes for a stream of any size.
const noLimit = -1

// roomFor returns a size of up to most that leaves room for others in the
// account, or noLimit if the account has none. A stream that filled the account
// would keep leases from being renewed.
func (b *bus) roomFor(ctx context.Context, most int64) int64 {
	account, err := b.js.AccountInfo(ctx)
	if err != nil {
		return noLimit // Making the stream will tell more.
	}
	replicas := max(1, b.Replicas)
	tier, tiered := account.Tiers["R"+strconv.Itoa(replicas)]
	if !tiered {
		tier = account.Tier
	}
	if tier.Limits.MaxStore <= 0 {
		return noLimit
	}
	free := tier.Limits.MaxStore - int64(max(tier.ReservedStore, tier.Store))
	return min(most, max(leastBytes, free/4/int64(replicas)))
}

// JetStream's codes for refusals that another size may overcome.
const (
	codeAccountResources = 10002
	codePlacement        = 10005
	codeInsufficient     = 10023
	codeStorageResources = 10047
	codeMaxBytesRequired = 10113
	codeMaxBytesTooLarge = 10122
)

// createToFit calls create with a size, and then with smaller ones for as long as NATS refuses the size.
func createToFit(size, most int64, create func(maxBytes int64) error) error {
	for {
		err := create(size)
		switch {
		case !refusesSize(err):
			return err
		case size == noLimit:
			size = most
		case size > leastBytes:
			size /= 2
		default:
			return err
		}
	}
}

func refusesSize(err error) bool {
	codes := []jetstream.ErrorCode{codeAccountResources, codePlacement, codeInsufficient, codeStorageResources, codeMaxBytesRequired, codeMaxBytesTooLarge}
	refusal, refused := errors.AsType[*jetstream.APIError](err)
	return refused && slices.Contains(codes, refusal.ErrorCode)
}
