package e2e

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// Each player stays within the rate limit, and together they send four times what Nakama's queue holds.
func TestAStoppedProcessLosesNoSpeech(t *testing.T) {
	t.Parallel()
	server := ownServer(t, stack.Options{})
	players := connectMany(t, server, 16)
	for _, p := range players {
		p.enter("arcade")
	}
	listener := players[0]
	listener.await("all others", func(s *state) bool { return len(s.Near.Entities) >= len(players) })

	require.NoError(t, syscall.Kill(server.PID(), syscall.SIGSTOP))
	func() {
		defer func() { require.NoError(t, syscall.Kill(server.PID(), syscall.SIGCONT)) }()
		for _, p := range players {
			for range 32 {
				p.tell(api.OpAnimate, &api.Animate{Anim: 1})
			}
			p.tell(api.OpSay, &api.Say{Text: p.UserID})
		}
	}()
	listener.await("every line", func(s *state) bool { return len(speech(&s.Near)) == len(players) })
	require.NotContains(t, server.Log(), "dropping data message")
}

func TestAJoinOnASocketThatIsInTheSpaceIsWelcomed(t *testing.T) {
	t.Parallel()
	ada := connect(t, ownServer(t, stack.Options{}), "ada")
	matchID := ada.enter("arcade").MatchID
	first := read(ada, func(s *state) *api.Welcome { return s.Welcome })
	ada.mustCall("plaza_enter", object{"space": "arcade"})
	require.NoError(t, ada.join(matchID))
	ada.await("a second Welcome, and a view", func(s *state) bool { return s.Welcome != first && s.Self() != nil })
}
