package chat_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/module"
)

func TestSpeechAndNamesAreCleanBeforeAndAfterTheFilter(t *testing.T) {
	const intact = "שלום 👨\u200d👩\u200d👧"
	synctest.Test(t, func(t *testing.T) {
		server := plazatest.Start(t, module.Config{LayoutJSON: plazatest.Yard, FilterText: func(_ context.Context, text api.Text) (string, error) {
			return strings.ReplaceAll(text.Body, "rude", "\u202e***"), nil
		}})
		ann, ben := server.Player("\u202eann"), server.Player("ben")
		ann.Enter("yard")
		ben.Enter("yard")
		for _, line := range []string{strings.Repeat("\n", 250), "\u200b\u2060", "a\rb", "a" + strings.Repeat("\n", 250) + "b", "ru\u202ede", intact} {
			ann.Say(line)
		}
		time.Sleep(time.Second)
		if near := ben.Told().Near; !slices.Equal(near.Speech, []string{"a\n\nb", "***", intact}) || near.Avatar(ann.ID).Name != "ann" {
			t.Errorf("%+q said %+q", near.Avatar(ann.ID).Name, near.Speech)
		}
		refusals := ann.Told().Refusals
		if len(refusals) != 3 || slices.ContainsFunc(refusals, func(r *api.Refusal) bool { return r.GetToken() != string(api.BadRequest) }) {
			t.Error(refusals)
		}
	})
}
