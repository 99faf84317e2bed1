package matches

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
)

// hook gives the server a hook before each message, and one after each join.
func (r *recorder) hook(keep bool) {
	sockets := NewSockets(r.kind)
	err := errors.Join(
		r.server.Initializer.RegisterBeforeRt("MatchDataSend", func(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, in *rtapi.Envelope) (*rtapi.Envelope, error) {
			send := in.GetMatchDataSend()
			kept, err := sockets.Input(ctx, send.GetMatchId(), send.GetOpCode(), send.GetData(), keep)
			if kept {
				send.MatchId += "-other"
			}
			return in, err
		}),
		r.server.Initializer.RegisterAfterRt("MatchJoin", func(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, out, _ *rtapi.Envelope) error {
			sockets.Joined(ctx, out.GetMatch().GetMatchId())
			return nil
		}),
	)
	if err != nil {
		r.Fatal(err)
	}
}

func eachHook(t *testing.T, test func(r *recorder, keep bool)) {
	for _, keep := range []bool{true, false} {
		t.Run(fmt.Sprint("keep ", keep), func(t *testing.T) {
			withMatch(t, func(r *recorder) {
				r.hook(keep)
				test(r, keep)
			})
		})
	}
}

func TestABacklogAfterAStallArrivesInOrderAndIsNoFlood(t *testing.T) {
	eachHook(t, func(r *recorder, _ bool) {
		ann := r.join("ann")
		r.server.Stall(20 * time.Second)
		var want []string
		for i := range 400 {
			ann.SendMatchData(r.id, opNote, fmt.Append(nil, i))
			want = append(want, fmt.Sprint("ann ", i))
			time.Sleep(50 * time.Millisecond)
		}
		time.Sleep(5 * time.Second)
		r.want(want...)

		// The stall excuses no more than could have been sent in it.
		for range 600 {
			ann.SendMatchData(r.id, opNote, nil)
		}
		if time.Sleep(5 * time.Second); !ann.Closed() {
			r.Fatal("a flood after it passes too")
		}
	})
}

func TestWhatDoesNotFitAStuckMatchIsRefused(t *testing.T) {
	eachHook(t, func(r *recorder, keep bool) {
		ann := r.join("ann")
		count := nakamaSlots + 2
		if ann.SendMatchData(r.id, opStall, nil); keep {
			count = maxWaiting + 2
		}
		time.Sleep(200 * time.Millisecond)
		for range count {
			ann.SendMatchData(r.id, opNote, nil)
			time.Sleep(50 * time.Millisecond)
		}
		time.Sleep(2 * time.Minute)
		refused := len(sent[api.Refusal](ann, api.OpRefusal))
		for _, message := range ann.Received() {
			if message.GetError().GetMessage() == errQueueFull.Error() {
				refused++
			}
		}
		if handled := len(r.take()); handled != count-2 || refused != 2 {
			r.Fatalf("of %d, %d were handled and %d refused", count, handled, refused)
		}
	})
}

func TestAHandlerLearnsThatAMessageMayBeMissing(t *testing.T) {
	eachHook(t, func(r *recorder, _ bool) {
		ann := r.join("ann")
		ann.SendMatchData(r.id, opLoss, nil)
		r.want("false")
		for range 31 {
			ann.SendMatchData(r.id, opNote, nil)
		}
		r.take()
		time.Sleep(10 * time.Second)
		ann.SendMatchData(r.id, opLoss, nil)
		r.want("true")
		time.Sleep(lossWindow)
		ann.SendMatchData(r.id, opLoss, nil)
		r.want("false")
	})
	withMatch(t, func(r *recorder) {
		r.join("ann").SendMatchData(r.id, opLoss, nil)
		r.want("true")
	})
}

func TestAMessageJustBeforeALeaveIsHandledOrRefused(t *testing.T) {
	eachHook(t, func(r *recorder, keep bool) {
		ann := r.join("ann")
		time.Sleep(10 * time.Millisecond)
		ann.SendMatchData(r.id, opNote, []byte("bye"))
		if err := ann.LeaveMatch(r.id); err != nil {
			r.Fatal(err)
		}
		if keep {
			r.want("ann bye", "depart ann false")
		} else if r.want("depart ann false"); sent[api.Refusal](ann, api.OpRefusal)[0].GetToken() != "left" {
			r.Fatal("it was not refused as left")
		}
	})
}

func TestAMemberWhoJoinsAgainIsAdmittedAgain(t *testing.T) {
	eachHook(t, func(r *recorder, _ bool) {
		if err := r.join("ann").JoinMatch(r.id, nil); err != nil {
			r.Fatal(err)
		}
		r.want("admit ann")
	})
}
