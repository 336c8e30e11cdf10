package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
)

// stopped reports a clean stop on a signal.
type stopped struct{ signal os.Signal }

func (s stopped) Error() string { return "stopped: " + s.signal.String() }

// status is 128 plus the signal's number, as shells report it.
func (s stopped) status() int {
	if s.signal == syscall.SIGTERM {
		return 143
	}
	return 130
}

// untilSignal runs work with a context that the first SIGINT or SIGTERM
// cancels, and then returns stopped. A second signal exits at once.
func untilSignal(parent context.Context, log *slog.Logger, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	signals := make(chan os.Signal, 2)
	done := make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			case s := <-signals:
				if ctx.Err() != nil {
					os.Exit(stopped{s}.status())
				}
				cancel(stopped{s})
				log.Info("stopping; a second signal quits at once")
			}
		}
	}()
	err := work(ctx)
	if ctx.Err() != nil && (err == nil || errors.Is(err, context.Canceled)) {
		return context.Cause(ctx)
	}
	return err
}
