package matches

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/match"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/stats"
)

// The op codes of a recorder.
const (
	opNote = iota + 1
	opRefuse
	opPanic
	opRemove
	opLoss
	opStall
	opRemoveTooEarly
)

// recorder is a handler that writes down its calls, and the match that it runs in.
type recorder struct {
	*testing.T
	db     *nakamatest.Database
	server *nakamatest.Server
	kind   *Kind
	id     string
	match  match.Match

	mu    sync.Mutex
	calls []string
}

func withMatch(t *testing.T, test func(*recorder)) {
	synctest.Test(t, func(t *testing.T) {
		r := &recorder{T: t, db: nakamatest.NewDatabase(t)}
		r.server = nakamatest.NewServer(r.db, nakamatest.Config{})
		post := delivery.Post{Nakama: r.server.Nakama, Log: r.server.Log, Stats: &stats.Stats{}}
		shutdown := match.Shutdown{Begin: func() { r.note("begin") }, End: func() { r.note("end") }, Exit: r.server.Context().Done()}
		var err, startErr error
		r.kind, err = Register(r.server.Initializer, post, "recorder", 0, ratelimit.Limit{PerSecond: 20, Burst: 30}, shutdown)
		if r.id, startErr = r.kind.Start(t.Context(), r); err != nil || startErr != nil {
			t.Fatal(err, startErr)
		}
		test(r)
	})
}

func (r *recorder) note(words ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, strings.TrimSpace(fmt.Sprintln(words...)))
}

// take lets a few ticks pass, and returns the calls since it last did.
func (r *recorder) take() (calls []string) {
	time.Sleep(time.Second)
	r.mu.Lock()
	defer r.mu.Unlock()
	calls, r.calls = r.calls, nil
	return calls
}

func (r *recorder) want(calls ...string) {
	r.Helper()
	if got := r.take(); !slices.Equal(got, calls) {
		r.Fatalf("\n got %q\nwant %q", got, calls)
	}
}

func (r *recorder) join(name string) *nakamatest.Socket {
	r.Helper()
	socket := r.server.Connect(r.db.AddUser(name))
	if err := socket.JoinMatch(r.id, nil); err != nil {
		r.Fatal(err)
	}
	r.want("admit " + name)
	return socket
}

func (r *recorder) Open(_ time.Duration, m match.Match) (int, string) {
	r.match = m
	return 10, "label"
}

func (r *recorder) Admit(_ time.Duration, client model.Client) error {
	if client.Username == "stranger" {
		return api.NoSeat.Errorf("not here")
	}
	r.note("admit", client.Username)
	return nil
}

func (r *recorder) Depart(_ time.Duration, client model.Client, dropped bool) {
	r.note("depart", client.Username, dropped)
}

func (r *recorder) Receive(_ time.Duration, input match.Input) error {
	switch input.Op {
	case opRefuse:
		return match.RefuseInput(7, api.BadRequest.Errorf("no"))
	case opPanic:
		panic("on purpose")
	case opRemoveTooEarly:
		m := r.match.(*adapter)
		m.dispatcher = tooEarly{m.dispatcher}
		fallthrough
	case opRemove:
		r.match.SetLabel("removed")
		r.match.Remove(input.From, api.Kicked.Errorf("out"))
	case opLoss:
		r.note(input.AfterLoss)
	case opStall:
		time.Sleep(time.Minute)
	default:
		r.note(input.From.Username, string(input.Data))
	}
	return nil
}

func (r *recorder) Tick(time.Duration) bool { return true }
func (r *recorder) Wake(time.Duration)      { r.note("wake") }
func (r *recorder) Freeze(time.Duration)    { r.note("freeze") }
func (r *recorder) Close(cause *api.Error)  { r.note("close", cause.Token) }
func (r *recorder) String() string          { return "recorder" }

// sent decodes what a socket has had under one op code.
func sent[M any, P interface {
	*M
	proto.Message
}](socket *nakamatest.Socket, op int64) (messages []P) {
	for _, envelope := range socket.Received() {
		if message, data := P(new(M)), envelope.GetMatchData(); data.GetOpCode() == op && proto.Unmarshal(data.GetData(), message) == nil {
			messages = append(messages, message)
		}
	}
	return messages
}

func TestAHandlerHearsOfJoinsMessagesSignalsAndLeaves(t *testing.T) {
	withMatch(t, func(r *recorder) {
		ann, ben := r.join("ann"), r.join("ben")
		if err := r.server.Connect(r.db.AddUser("stranger")).JoinMatch(r.id, nil); err == nil || !strings.Contains(err.Error(), "no_seat") {
			r.Fatalf("a stranger's join gave %v", err)
		}
		ann.SendMatchData(r.id, opNote, []byte("one"))
		ann.SendMatchData(r.id, opNote, []byte("two"))
		r.want("ann one", "ann two")
		_, signalErr := r.server.Nakama.MatchSignal(r.Context(), r.id, "")
		if err := errors.Join(signalErr, ann.LeaveMatch(r.id)); err != nil || r.kind.Running(r.id) != r {
			r.Fatal(err)
		}
		r.want("wake", "depart ann false")
		ben.Close()
		r.want("depart ben true")
	})
}

func TestARefusalNamesItsInputAndARemovalItsCause(t *testing.T) {
	withMatch(t, func(r *recorder) {
		ann := r.join("ann")
		for _, op := range []int64{opRefuse, opRemove, opNote} {
			ann.SendMatchData(r.id, op, nil)
		}
		r.want()
		refusals, removals := sent[api.Refusal](ann, api.OpRefusal), sent[api.Removed](ann, api.OpRemoved)
		if len(refusals) != 1 || refusals[0].GetInput() != 7 || refusals[0].GetOp() != opRefuse || len(removals) != 1 || removals[0].GetToken() != "kicked" {
			r.Fatalf("got %v and %v", refusals, removals)
		}
	})
}

func TestALeaveThatNakamaLosesIsFoundBySweeping(t *testing.T) {
	withMatch(t, func(r *recorder) {
		ann := r.join("ann")
		r.server.Inject(nakamatest.Fault{Call: "MatchLeave", Err: errors.New("lost")})
		ann.Close()
		r.want()
		time.Sleep(2 * sweepInterval)
		r.want("depart ann true")
	})
}

func TestAFlooderIsRemoved(t *testing.T) {
	withMatch(t, func(r *recorder) {
		ann := r.join("ann")
		for range 400 {
			ann.SendMatchData(r.id, opNote, nil)
			time.Sleep(2 * time.Millisecond)
		}
		if calls, removals := r.take(), sent[api.Removed](ann, api.OpRemoved); calls[len(calls)-1] != "depart ann false" || len(calls) > 60 ||
			len(removals) != 1 || removals[0].GetToken() != "rate_limited" {
			r.Fatalf("got %d calls and %v", len(calls), removals)
		}
	})
}

func TestAPanicClosesOnlyItsMatch(t *testing.T) {
	withMatch(t, func(r *recorder) {
		r.join("ann").SendMatchData(r.id, opPanic, nil)
		if calls := r.take(); calls[0] != "close internal" || r.kind.Running(r.id) != nil || len(r.server.Log.Lines("on purpose")) != 1 {
			r.Fatalf("got %q", calls)
		}
	})
}

func TestAShutdownFreezesAMatchBeforeItCloses(t *testing.T) {
	withMatch(t, func(r *recorder) {
		r.server.Shutdown()
		if calls := r.take(); !slices.Equal(calls[:4], []string{"begin", "freeze", "close draining", "end"}) {
			r.Fatalf("got %q", calls)
		}
	})
}

func TestManyCallersStartOneMatchAndAFailureClosesItsHandler(t *testing.T) {
	withMatch(t, func(r *recorder) {
		r.server.Inject(nakamatest.Fault{Call: "MatchCreate", Delay: time.Second, Err: errors.New("no room")})
		var launch match.Launch
		var callers sync.WaitGroup
		for range 3 {
			callers.Go(func() {
				_, err := launch.MatchID(r.Context(), r.kind, r)
				r.note(err != nil)
			})
		}
		callers.Wait()
		r.want("close unavailable", "true", "true", "true")
	})
}

func TestAMatchThatNakamaStopsIsClosedIfTheServerGoesOn(t *testing.T) {
	withMatch(t, func(r *recorder) {
		ctx, stop := context.WithCancel(r.Context())
		r.kind.waiting.Store("stopped", r)
		(&adapter{kind: r.kind}).MatchInit(ctx, r.server.Log, nil, nil, map[string]any{keyParam: "stopped"})
		stop()
		time.Sleep(exitWait)
		r.want("close unavailable")
	})
}
