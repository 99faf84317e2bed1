package contract

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"
)

// collection is a new one, whose objects each hold a number.
type collection struct {
	c    *Check
	name string
}

func (c *Check) collection() collection { return collection{c, rand.Text()} }

func (o collection) object(key string, number int, version string) *runtime.StorageWrite {
	return &runtime.StorageWrite{Collection: o.name, Key: key, Value: fmt.Sprintf(`{"n":%d}`, number), Version: version}
}

func (o collection) write(writes ...*runtime.StorageWrite) error {
	_, err := o.c.nk.StorageWrite(o.c.ctx, writes)
	return err
}

// put returns the new version.
func (o collection) put(key string, number int, version string) string {
	acks, err := o.c.nk.StorageWrite(o.c.ctx, []*runtime.StorageWrite{o.object(key, number, version)})
	o.c.ok("writing "+key, err)
	return acks[0].GetVersion()
}

func (o collection) delete(key, version string) error {
	return o.c.nk.StorageDelete(o.c.ctx, []*runtime.StorageDelete{{Collection: o.name, Key: key, Version: version}})
}

func (o collection) page(userID string, limit int, cursor string) ([]*api.StorageObject, string) {
	objects, next, err := o.c.nk.StorageList(o.c.ctx, "", userID, o.name, limit, cursor)
	o.c.ok("listing", err)
	return objects, next
}

func (o collection) contents() map[string]int {
	contents := map[string]int{}
	objects, _ := o.page("", 100, "")
	for _, object := range objects {
		var value struct{ N int }
		o.c.ok("decoding a value", json.Unmarshal([]byte(object.GetValue()), &value))
		contents[object.GetKey()] = value.N
	}
	return contents
}

func storageVersions(c *Check) {
	objects := c.collection()
	first := objects.put("a", 1, "*")
	c.is("creating twice", objects.write(objects.object("a", 2, "*")), runtime.ErrStorageRejectedVersion)
	c.is("a version for what is absent", objects.write(objects.object("b", 2, first)), runtime.ErrStorageRejectedVersion)
	second := objects.put("a", 2, first)
	c.is("an old version", objects.write(objects.object("a", 3, first)), runtime.ErrStorageRejectedVersion)
	c.equal("the version of the same value again", objects.put("a", 2, second), second)
	c.equal("the version of an earlier value", objects.put("a", 1, ""), first)

	read, err := c.nk.StorageRead(c.ctx, []*runtime.StorageRead{{Collection: objects.name, Key: "a"}, {Collection: objects.name, Key: "b"}})
	c.ok("reading", err)
	c.equal("the objects that were read", len(read), 1)
	c.equal("its version, owner and permission", line(read[0].GetVersion(), read[0].GetUserId(), read[0].GetPermissionRead()),
		line(first, "00000000-0000-0000-0000-000000000000", 0))

	err = objects.delete("a", second)
	c.refused("deleting an old version", err)
	c.equal("the error, which has no name", err.Error(), "Storage delete rejected - not found, version check failed, or permission denied.")
	c.ok("deleting", objects.delete("a", first))
	c.refused("deleting a version of what is absent", objects.delete("a", first))
	c.ok("deleting what is absent", objects.delete("a", ""))
	c.equal("what is left", objects.contents(), map[string]int{})
}

func storageBatches(c *Check) {
	objects := c.collection()
	objects.put("a", 1, "")
	objects.put("z", 1, "")
	c.is("a batch with a conflict", objects.write(objects.object("a", 2, ""), objects.object("b", 2, ""), objects.object("z", 2, "*")), runtime.ErrStorageRejectedVersion)
	_, _, err := c.nk.MultiUpdate(c.ctx, nil, []*runtime.StorageWrite{objects.object("b", 2, "")},
		[]*runtime.StorageDelete{{Collection: objects.name, Key: "a"}, {Collection: objects.name, Key: "z", Version: "old"}}, nil, false)
	c.refused("a batch with a failing delete", err)
	c.equal("what the failed batches left", objects.contents(), map[string]int{"a": 1, "z": 1})

	acks, _, err := c.nk.MultiUpdate(c.ctx, nil, []*runtime.StorageWrite{objects.object("c", 3, ""), objects.object("b", 2, "")},
		[]*runtime.StorageDelete{{Collection: objects.name, Key: "a"}}, nil, false)
	c.ok("a batch", err)
	c.equal("the order of its acknowledgements", acks[0].GetKey()+acks[1].GetKey(), "cb")
	c.equal("what it left", objects.contents(), map[string]int{"b": 2, "c": 3, "z": 1})
}

func storageRefusals(c *Check) {
	objects := c.collection()
	for _, value := range []string{"", "null", "[]", "{", "{} {}", `{"text": "\u0000"}`, "{\"text\": \"\xff\"}"} {
		c.refused("the value "+value, objects.write(&runtime.StorageWrite{Collection: objects.name, Key: "a", Value: value}))
	}
	c.refused("no key", objects.write(objects.object("", 1, "")))
	c.refused("too long a key", objects.write(objects.object(strings.Repeat("a", 129), 1, "")))
	objects.put(strings.Repeat("é", 128), 1, "")
	c.equal("the objects stored", len(objects.contents()), 1)
}

func storageListing(c *Check) {
	objects, ann := c.collection(), c.user()
	own := objects.object("c", 1, "")
	own.UserID = ann.id
	c.ok("writing", objects.write(objects.object("d", 1, ""), objects.object("a", 1, ""), own, objects.object("b", 1, "")))
	keys := func(page []*api.StorageObject) (keys string) {
		for _, object := range page {
			keys += object.GetKey()
		}
		return keys
	}
	page, cursor := objects.page("", 2, "")
	c.equal("the first page", keys(page), "ab")
	c.ok("deleting from the first page", objects.delete("b", ""))
	page, cursor = objects.page("", 2, cursor)
	c.equal("the last page and its cursor", line(keys(page), cursor), line("cd", ""))
	page, _ = objects.page(ann.id, 10, "")
	c.equal("a user's own", keys(page), "c")
}

func coins(userID string, amount int64) *runtime.WalletUpdate {
	return &runtime.WalletUpdate{UserID: userID, Changeset: map[string]int64{"coins": amount}}
}

func wallets(c *Check) {
	objects, ann, ben := c.collection(), c.user(), c.user()
	pay := func(key string, updates ...*runtime.WalletUpdate) ([]*runtime.WalletUpdateResult, error) {
		_, results, err := c.nk.MultiUpdate(c.ctx, nil, []*runtime.StorageWrite{objects.object(key, 1, "*")}, nil, updates, true)
		return results, err
	}
	_, err := pay("first", coins(ann.id, 5))
	c.ok("paying", err)
	_, err = pay("first", coins(ann.id, 5))
	c.is("paying under the same key", err, runtime.ErrStorageRejectedVersion)
	_, err = pay("second", coins(ann.id, 5), coins(ben.id, -1))
	overdrawn, _ := errors.AsType[*runtime.WalletNegativeError](err)
	c.equal("an overdraft", overdrawn, &runtime.WalletNegativeError{UserID: ben.id, Path: "coins", Amount: -1})
	results, err := pay("second", coins(ann.id, -2))
	c.ok("paying under the key of the overdraft", err)
	c.equal("the wallet before and after", line(results[0].Previous["coins"], results[0].Updated["coins"]), line(5, 3))
}
