package matches

import (
	"context"
	"database/sql"
	"testing"
	"time"

	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
)

// tooEarly is a dispatcher as it is for a socket that Nakama has admitted, and has yet to track.
type tooEarly struct{ runtime.MatchDispatcher }

func (tooEarly) MatchKick([]runtime.Presence) error { return nil }

func TestAJoinRightAfterARemovalIsAdmitted(t *testing.T) {
	for name, op := range map[string]int64{"the leave is late": opRemove, "the kick misses": opRemoveTooEarly} {
		t.Run(name, func(t *testing.T) {
			withMatch(t, func(r *recorder) {
				sockets := NewSockets(r.kind)
				if err := r.server.Initializer.RegisterBeforeRt("MatchJoin", func(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, in *rtapi.Envelope) (*rtapi.Envelope, error) {
					sockets.Joining(ctx, in.GetMatchJoin().GetMatchId())
					return in, nil
				}); err != nil {
					r.Fatal(err)
				}
				ann := r.join("ann")
				if op == opRemove {
					r.server.Inject(nakamatest.Fault{Call: "MatchLeave", Delay: 300 * time.Millisecond})
				}
				ann.SendMatchData(r.id, op, nil)
				if time.Sleep(150 * time.Millisecond); sent[api.Removed](ann, api.OpRemoved) == nil {
					r.Fatal("she was not removed")
				}
				if err := ann.JoinMatch(r.id, nil); err != nil {
					r.Fatal(err)
				}
				r.want("admit ann")
				ann.SendMatchData(r.id, opNote, []byte("is back"))
				r.want("ann is back")
			})
		})
	}
}
