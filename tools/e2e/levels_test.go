package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// hallMap has a wall down its middle, and a note that takes several pages.
const hallMap = `<map orientation="orthogonal" width="5" height="3" tilewidth="16" tileheight="16">
<layer name="collision" width="5" height="3"><data encoding="csv">0,0,1,0,0, 0,0,%d,0,0, 0,0,0,0,0</data></layer>
<objectgroup name="things"><object id="1" type="spawn" x="8" y="8"><point/></object>
<object id="2" name="note" x="8" y="40"><properties><property name="text" value="%s"/></properties><point/></object></objectgroup>
</map>`

func TestAMapIsFetchedWalkedAndReloaded(t *testing.T) {
	t.Parallel()
	path, note := filepath.Join(t.TempDir(), "hall.tmx"), strings.Repeat(`&quot;\é`, 6000)
	save := func(text string) { require.NoError(t, os.WriteFile(path, []byte(text), 0o644)) }
	save(fmt.Sprintf(hallMap, 1, note))
	server := ownServer(t, stack.Options{Settings: []string{"PLAZA_LAYOUT=" + path}})
	console, ada := consoleOf(t, server), connect(t, server, "ada")
	across := func() float64 {
		return console.admin("path", `{"space": "hall", "from": [0.5, -1.5], "to": [4.5, -1.5]}`)["length"].(float64)
	}
	entry := ada.enter("hall")
	level, err := ada.Level(bounded(t), "hall")
	require.NoError(t, err)
	require.Equal(t, entry.LayoutHash, level.Hash)
	require.Equal(t, [][4]int32{{200, -200, 100, 200}}, level.Boxes)
	require.InDelta(t, 4.5, across(), 0.3)
	goal := vec{X: 450, Y: -50}
	_, err = ada.WalkPath(bounded(t), goal, 0)
	require.NoError(t, err)
	ada.await("the other side", func(s *state) bool { return s.Self().Motion.Position == goal })

	save(strings.Replace(hallMap, "<objectgroup", "<objectgroup <", 1))
	_, err = console.rpc("plaza_admin_reload", "", `{"layout": true}`)
	require.ErrorContains(t, err, string(api.BadRequest))
	require.ErrorContains(t, err, "hall.tmx:3")
	require.InDelta(t, 4.5, across(), 0.3)

	save(fmt.Sprintf(hallMap, 0, note))
	console.admin("reload", `{"layout": true}`)
	ada.await("news of the level", func(s *state) bool { return s.LayoutHash != entry.LayoutHash })
	level, err = ada.Level(bounded(t), "hall")
	require.NoError(t, err)
	require.Equal(t, [][4]int32{{200, -100, 100, 100}}, level.Boxes)
	require.Equal(t, 4.0, across())
	ada.Read(func(s *state) {
		require.Equal(t, level.Hash, s.LayoutHash)
		require.Empty(t, s.Corrections)
	})
}
