package demo

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
)

// hostName is what a Content-Security-Policy can name. That leaves out IPv6 addresses.
var hostName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.-]*$`)

const policy = "default-src 'self'; connect-src 'self' http://%[1]s:%[2]d ws://%[1]s:%[2]d; " +
	"object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Handler serves the demo's files from dir, and where Nakama is as /server.json: on the
// page's own host, at gamePort. The browser is told to let the page reach nothing else.
func Handler(dir string, gamePort int, serverKey string) http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir(dir)))
	routes.HandleFunc("GET /server.json", func(w http.ResponseWriter, r *http.Request) {
		server, _ := json.Marshal(map[string]any{"host": hostOf(r), "port": gamePort, "key": serverKey}) // Strings and an int always encode.
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(server) // It fails only if the browser has gone.
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := hostOf(r)
		if !hostName.MatchString(host) {
			http.Error(w, "Open the demo by a host name or an IPv4 address.", http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Security-Policy", fmt.Sprintf(policy, host, gamePort))
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		routes.ServeHTTP(w, r)
	})
}

func hostOf(r *http.Request) string { return (&url.URL{Host: r.Host}).Hostname() }
