// Package neighbours finds the hooks and RPCs of the server's other modules. Nakama has one slot for each, and gives it
// silently to the last to register, with Go before Lua and JavaScript. It has no call that says who has one.
package neighbours

import (
	"errors"
	"reflect"
	"strings"

	"github.com/heroiclabs/nakama-common/runtime"
)

// Slot is a place for one hook.
type Slot struct {
	When When
	// Name is the call's, such as "AddFriends".
	Name string
}

// When says what kind of hook a slot takes.
type When string

// The kinds of hook, as Nakama's Go initializer names them.
const (
	Before   When = "before"
	After    When = "after"
	BeforeRt When = "beforeRt"
	AfterRt  When = "afterRt"
	// Sole is for a hook that has a registration of its own, such as MatchmakerMatched.
	Sole When = ""
)

// Neighbours are the Go modules that have registered so far, and all scripts.
type Neighbours struct {
	initializer reflect.Value
	scripts     []script
}

// Find looks at the modules. Its error says what it could not look at; the result is still good for the rest.
func Find(nk runtime.NakamaModule, initializer runtime.Initializer) (n Neighbours, err error) {
	n.scripts, err = readScripts(nk)
	if n.initializer = reflect.Indirect(reflect.ValueOf(initializer)); !field(n.initializer, "rpc").IsValid() {
		err = errors.Join(err, errors.New("the initializer is not one whose Go hooks Plaza can read"))
	}
	return n, err
}

const goModule = "a Go module"

// Holder names the module that has a slot, or returns "".
func (n Neighbours) Holder(slot Slot) string {
	var hook reflect.Value
	switch slot.When {
	case BeforeRt, AfterRt:
		hook = entry(field(n.initializer, string(slot.When)), "*rtapi.envelope_"+strings.ToLower(slot.Name))
	case Sole:
		hook = field(n.initializer, slot.Name)
	default:
		hook = field(field(n.initializer, string(slot.When)+"Req"), string(slot.When)+slot.Name+"Function")
	}
	if hook.Kind() == reflect.Func && !hook.IsNil() {
		return goModule
	}
	for _, s := range n.scripts {
		if s.takes(slot) {
			return s.name
		}
	}
	return ""
}

// HolderOfRPC names the module that has an RPC id, or returns "".
func (n Neighbours) HolderOfRPC(id string) string {
	if entry(field(n.initializer, "rpc"), id).IsValid() {
		return goModule
	}
	for _, s := range n.scripts {
		if s.registers("rpc", id) {
			return s.name
		}
	}
	return ""
}

// field and entry only read, and give the zero Value for what is not there.
func field(of reflect.Value, name string) reflect.Value {
	if of = reflect.Indirect(of); of.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	return of.FieldByNameFunc(func(other string) bool { return strings.EqualFold(name, other) })
}

func entry(of reflect.Value, key string) reflect.Value {
	if of.Kind() != reflect.Map || of.Type().Key() != reflect.TypeFor[string]() {
		return reflect.Value{}
	}
	return of.MapIndex(reflect.ValueOf(key))
}
