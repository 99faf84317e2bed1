package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// Callback runs a studio's function that may block. One that panics or outlasts its time is logged by name, and fails
// only its own call.
type Callback struct {
	Name    string
	Timeout time.Duration
	Log     Logger
	// Turns is for callbacks that take turns with each other. Without it, a callback takes turns only with itself.
	Turns *Turns

	own     Turns
	overdue overdue
}

// Do calls work on a goroutine of its own, and waits until it returns or its time is up.
func (c *Callback) Do(ctx context.Context, work func(context.Context) error) error {
	return c.DoInTurn(ctx, "", work)
}

// DoInTurn is Do for calls that never overlap with others of the same key, such as a user id. One that was given up
// keeps its turn until it returns, and the wait for a turn counts against the time. The empty key takes no turn.
func (c *Callback) DoInTurn(ctx context.Context, key string, work func(context.Context) error) error {
	_, err := CallInTurn(ctx, c, key, func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) })
	return err
}

// Call is Do for work with a result.
func Call[T any](ctx context.Context, c *Callback, work func(context.Context) (T, error)) (T, error) {
	return CallInTurn(ctx, c, "", work)
}

// CallInTurn is DoInTurn for work with a result.
func CallInTurn[T any](ctx context.Context, c *Callback, key string, work func(context.Context) (T, error)) (none T, _ error) {
	userID, _ := ctx.Value(playerKey{}).(string)
	if err := c.overdue.check(userID); err != nil {
		return none, fmt.Errorf("%s is not called, since %w", c.Name, err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, errSlow)
	defer cancel()
	turns := cmp.Or(c.Turns, &c.own)
	if !turns.take(ctx, key) {
		c.Log.Error("plaza: %s is not called for %s, since an earlier call has not returned", c.Name, key)
		return none, errSlow
	}
	var value T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer turns.end(key)
		if panicked := Run(c.Log, c.Name, func() { value, err = work(ctx) }); panicked != nil {
			err = panicked
		}
	}()
	select {
	case <-done:
		if err == nil {
			return value, nil
		}
		if ctx.Err() == nil {
			return none, fmt.Errorf("%s: %w", c.Name, err)
		}
	case <-ctx.Done():
		c.overdue.add(userID, 1)
		go func() {
			<-done
			c.overdue.add(userID, -1)
		}()
	}
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		c.Log.Error("plaza: %s was too slow, and is given up; it has %v", c.Name, c.Timeout)
	}
	return none, errSlow
}
