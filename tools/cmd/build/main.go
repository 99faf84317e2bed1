// Command build leaves the server at build/nakama and the plugin at build/modules/plaza.so.
package main

import (
	"context"

	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

func main() {
	stack.Main(func(ctx context.Context, checkout stack.Checkout) error { return checkout.Build(ctx) })
}
