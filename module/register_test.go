package module_test

import (
	"testing"
	"testing/synctest"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/plazatest"
)

func TestTheExampleGreetsAndPays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := plazatest.Start(t, config)
		ann, ben := server.Player("ann"), server.Player("ben")
		ann.Enter("yard")
		ben.Enter("yard")
		ann.Await("a greeting", func(told *plazatest.Told) bool { return len(told.Studio) == 1 })
		ann.Play("table")
		ben.Play("table")
		ben.AwaitPhase(api.GameStatus_PLAYING)
		ben.MustCall("plaza_leave", nil, nil)
		ann.Await("her prize", func(*plazatest.Told) bool { return server.DB.Wallet(ann.ID)["coins"] == 10 })
	})
}
