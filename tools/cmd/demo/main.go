// Command demo serves the browser demo from files that have been built already, until it is stopped.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/nakama-plaza/plaza/tools/internal/demo"
)

var (
	listen    = flag.String("listen", "127.0.0.1:8080", "the address to serve on")
	dir       = flag.String("dir", "clients/demo/dist", "the demo's built files")
	_         = flag.String("layout", "", "not needed: the page gets the level from the server")
	gamePort  = flag.Int("game-port", 7350, "the port at which a browser reaches Nakama, on the page's own host")
	serverKey = flag.String("server-key", "defaultkey", "the server key")
)

func main() {
	flag.Parse()
	if err := serve(); !errors.Is(err, http.ErrServerClosed) {
		log.Fatal(err)
	}
}

func serve() error {
	if _, err := os.Stat(filepath.Join(*dir, "index.html")); err != nil {
		return fmt.Errorf(`%w; run "npm run build" in clients/demo, or give -dir`, err)
	}
	listener, err := net.Listen("tcp", *listen)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: demo.Handler(*dir, *gamePort, *serverKey), ReadHeaderTimeout: 10 * time.Second}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, func() { server.Close() })
	log.Print("Serving the demo on ", listener.Addr())
	return server.Serve(listener)
}
