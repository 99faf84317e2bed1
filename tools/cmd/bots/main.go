// Command bots sends bots that stroll and play into a running server, until it is stopped.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/crowd"
)

func main() {
	var server bot.Server
	flag.StringVar(&server.Address, "server", "127.0.0.1:7350", "the server's host and game port")
	flag.StringVar(&server.Key, "key", "defaultkey", "the server key")
	count := flag.Int("count", 36, "how many bots")
	flag.String("layout", "", "not needed: the bots get the level from the server")
	banner := flag.String("banner", "", "a line to print first")
	flag.Parse()

	if *banner != "" {
		fmt.Println(*banner)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	crowd.Run(ctx, server, 0, *count, func(err error) { log.Print(err) })
}
