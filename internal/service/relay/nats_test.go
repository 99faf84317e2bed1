package relay

import (
	"strings"
	"testing"
)

func TestSecretsAreKeptOutOfTheLog(t *testing.T) {
	hide, err := secretHider("nats://plaza:s3cret@one:4222, t0ken@two")
	if got := hide("nats://plaza:s3cret@one s3cret t0ken"); err != nil || got != "nats://***@one *** ***" {
		t.Fatal(got, err)
	}
	if _, err := (NATS{URL: "nats://plaza:12/s3cret@one"}).Dial(nil); err == nil || strings.Contains(err.Error(), "s3cret") {
		t.Fatal(err)
	}
}
