package places_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/module"
)

func TestRemovedFollowsTheWelcomeOfADeviceThatIsTakenOverAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := plazatest.Start(t, module.Config{LayoutJSON: plazatest.Yard})
		phone := server.Player("ann")
		laptop := server.Device(phone.User)
		var entry plazatest.Entry
		phone.MustCall("plaza_enter", nil, &entry)
		server.Inject(nakamatest.Fault{Call: "StreamSendRaw", Times: 1, Delay: 200 * time.Millisecond})
		must(t, phone.Join(entry.MatchID))
		laptop.Arrive(entry)
		time.Sleep(time.Second)

		var ops []int64
		for _, message := range phone.Socket.Received() {
			if data := message.GetMatchData(); data != nil {
				ops = append(ops, data.GetOpCode())
			}
		}
		if !slices.Equal(ops, []int64{api.OpWelcome, api.OpRemoved}) {
			t.Fatalf("the phone got the op codes %v", ops)
		}
	})
}
