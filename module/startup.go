package module

import (
	"io"
	"net/http"
	"strings"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/layout"
)

// healthPath is served only by a server that has loaded Plaza. Nakama's own health check passes without it.
const healthPath = "/plaza/health"

func serveHealth(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") }

// warnOfSettings looks at those of Nakama's own settings that a plugin can read.
func warnOfSettings(log runtime.Logger, server runtime.Config) {
	session := server.GetSession()
	if session.GetSingleMatch() {
		log.Warn("plaza: session.single_match is on, which takes a player out of the space when they join a game; turn it off")
	}
	if server.GetShutdownGraceSec() == 0 {
		log.Warn("plaza: shutdown_grace_sec is 0, so a restart is like a crash: games go back to their last checkpoint; set it to 10")
	}
	var defaults []string
	for _, key := range [][3]string{
		{"socket.server_key", server.GetSocket().GetServerKey(), "defaultkey"},
		{"runtime.http_key", server.GetRuntime().GetHTTPKey(), "defaulthttpkey"},
		{"session.encryption_key", session.GetEncryptionKey(), "defaultencryptionkey"},
		{"session.refresh_encryption_key", session.GetRefreshEncryptionKey(), "defaultrefreshencryptionkey"},
	} {
		if key[1] == key[2] {
			defaults = append(defaults, key[0])
		}
	}
	if defaults != nil {
		log.Warn("plaza: these keys are Nakama's public defaults: %s. Change them before anyone else can reach the server: "+
			"the HTTP key opens the admin RPCs, and the session keys open any account", strings.Join(defaults, ", "))
	}
}

func logWhatIsServed(log runtime.Logger, plan *layout.Layout, world string, shared bool, games []string) {
	company := "alone"
	if shared {
		company = "with others over NATS"
	}
	log.Info("plaza: serving %d spaces, starting in %q, and the games %s; as the world %q, %s; protocol %s",
		len(plan.Spaces), plan.Spaces[0].Name, strings.Join(games, ", "), world, company, api.Protocol)
	for _, s := range plan.Spaces {
		if len(s.Notes) > 0 {
			log.Info("plaza: %d notes on the level of %q, which module/level lists; the last: %s", len(s.Notes), s.Name, s.Notes[len(s.Notes)-1])
		}
	}
}
